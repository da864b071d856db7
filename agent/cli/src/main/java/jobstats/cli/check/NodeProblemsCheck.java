package jobstats.cli.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import jobstats.core.fault.Printable;
import jobstats.core.job.HostList;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.text.Figures;

/** What jobstats-node says that it cannot serve, in a few lines however many nodes say it. */
final class NodeProblemsCheck implements Check {
  private static final int MAX_REASONS = 12;
  private static final int MAX_DETAILS = 3;
  private static final int MAX_DETAIL_LENGTH = 500;

  /** These cost no job its figures. */
  private static final Set<String> MILD = Set.of("gpus_released", "programs_withheld");

  @Override
  public List<CheckResult> run(Inspection inspection) {
    List<Series> problems = inspection.current(Selector.named(List.of(NodeMetric.NODE_PROBLEM)));
    if (!problems.isEmpty()) {
      return findings(problems, inspection.config().prometheus().nodeNames());
    }
    long nodes =
        inspection.current(Selector.named(List.of(NodeMetric.NODE_TIME))).stream()
            .map(series -> series.label("instance"))
            .distinct()
            .count();
    return nodes == 0
        ? List.of()
        : List.of(
            CheckResult.pass(
                "jobstats-node reports no problem on " + Figures.count(nodes, "node")));
  }

  static List<CheckResult> findings(List<Series> problems, NodeNames names) {
    Map<String, Map<String, Set<String>>> reasons = new TreeMap<>();
    for (Series problem : problems) {
      reasons
          .computeIfAbsent(problem.label(NodeMetric.REASON_LABEL), _ -> new TreeMap<>())
          .computeIfAbsent(problem.label(NodeMetric.DETAIL_LABEL), _ -> new TreeSet<>())
          .add(HostList.shortName(names.of(problem, names.label())));
    }
    List<CheckResult> findings = new ArrayList<>();
    reasons.entrySet().stream()
        .limit(MAX_REASONS)
        .forEach(reason -> findings.addAll(findings(reason.getKey(), reason.getValue())));
    if (reasons.size() > MAX_REASONS) {
      findings.add(
          CheckResult.fault(
              "there are more reasons. Ask Prometheus for " + NodeMetric.NODE_PROBLEM + "."));
    }
    return findings;
  }

  /** The commonest sentences, each with its nodes, and one line for all the others. */
  private static List<CheckResult> findings(String reason, Map<String, Set<String>> details) {
    CheckResult.Level level =
        MILD.contains(reason) ? CheckResult.Level.WARNING : CheckResult.Level.FAULT;
    String lead = Printable.excerpt(reason, 40) + " on ";
    List<CheckResult> findings = new ArrayList<>();
    Set<String> rest = new TreeSet<>();
    for (Map.Entry<String, Set<String>> detail :
        details.entrySet().stream()
            .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
            .toList()) {
      if (findings.size() < MAX_DETAILS) {
        String sentence = Printable.excerpt(detail.getKey(), MAX_DETAIL_LENGTH);
        findings.add(
            new CheckResult(level, lead + HostList.brief(detail.getValue()) + ": " + sentence));
      } else {
        rest.addAll(detail.getValue());
      }
    }
    if (!rest.isEmpty()) {
      findings.add(
          new CheckResult(
              level,
              "%s%s, with other details. Ask Prometheus for %s."
                  .formatted(lead, HostList.brief(rest), NodeMetric.NODE_PROBLEM)));
    }
    return findings;
  }
}
