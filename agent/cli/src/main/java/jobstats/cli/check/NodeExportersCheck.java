package jobstats.cli.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.cli.targets.ListedNode;
import jobstats.core.config.Version;
import jobstats.core.fault.Printable;
import jobstats.core.job.HostList;

/** Every node that Slurm has up has an exporter that answers, and none is older than this tree. */
final class NodeExportersCheck implements Check {
  private static final Pattern RELEASE = Pattern.compile("\\d{1,9}(\\.\\d{1,9}){0,5}");
  private static final int MAX_VERSIONS = 4;
  private static final String UPGRADE = " Install this release there, and restart jobstats-node.";

  @Override
  public List<CheckResult> run(Inspection inspection) {
    String cluster = inspection.controller().cluster();
    NodeExporters exporters =
        NodeExporters.ask(
            inspection.prometheus(), cluster, inspection.site().clock().instant().getEpochSecond());
    List<ListedNode> nodes = ListedNode.ask(inspection.site().slurm(), cluster);
    List<CheckResult> findings = new ArrayList<>();
    if (nodes.stream()
        .anyMatch(node -> exporters.scraped().contains(HostList.shortName(node.name())))) {
      findings.addAll(missing(exporters, nodes, refused(inspection, exporters)));
    } else if (!hasOtherSigns(inspection, exporters) && !exporters.unscraped(nodes).isEmpty()) {
      findings.add(CheckResult.warning(unscraped(exporters.unscraped(nodes))));
    }
    findings.addAll(old(exporters, nodes, Version.current()));
    return findings;
  }

  /** {@code refused} have a line of their own. */
  static List<CheckResult> missing(
      NodeExporters exporters, List<ListedNode> nodes, Set<String> refused) {
    List<CheckResult> findings = new ArrayList<>();
    Set<String> unscraped = exporters.unscraped(nodes);
    if (!unscraped.isEmpty()) {
      findings.add(CheckResult.fault(unscraped(unscraped)));
    }
    Set<String> down = exporters.down(nodes);
    down.removeIf(name -> refused.contains(HostList.shortName(name)));
    if (!down.isEmpty()) {
      findings.add(
          CheckResult.fault(
              "the exporter does not answer on "
                  + HostList.brief(down)
                  + ", which Slurm has up. Run there: systemctl enable --now jobstats-node. If it"
                  + " runs, Prometheus's page of targets says what is in the way."));
    }
    if (exporters.lacking(nodes).isEmpty()) {
      findings.add(CheckResult.pass("an exporter answers on each node that Slurm has up"));
    }
    return findings;
  }

  /** A commit's name does not tell which of two builds of one release is the later. */
  static List<CheckResult> old(NodeExporters exporters, List<ListedNode> nodes, String own) {
    List<CheckResult> findings = new ArrayList<>();
    List<String> others =
        exporters.versions().values().stream()
            .distinct()
            .filter(version -> !version.equals(own))
            .sorted()
            .toList();
    Set<String> rest = new HashSet<>();
    for (String version : others) {
      Set<String> where =
          NodeExporters.up(nodes, name -> version.equals(exporters.versions().get(name)));
      int order = version.isEmpty() ? -1 : Arrays.compare(numbers(version), numbers(own));
      if (where.isEmpty() || order > 0) {
        continue;
      }
      if (findings.size() == MAX_VERSIONS) {
        rest.addAll(where);
        continue;
      }
      String how =
          version.isEmpty()
              ? "is old: it does not tell its version"
              : (order < 0 ? "is old: " : "is another build, and may be old: ")
                  + Printable.excerpt(version, 60);
      findings.add(
          CheckResult.warning(
              "jobstats-node on %s %s, and this is %s.%s"
                  .formatted(HostList.brief(where), how, own, UPGRADE)));
    }
    if (!rest.isEmpty()) {
      findings.add(
          CheckResult.warning(
              "jobstats-node on " + HostList.brief(rest) + " has yet other versions." + UPGRADE));
    }
    return findings;
  }

  private static int[] numbers(String version) {
    Matcher release = RELEASE.matcher(version);
    return release.lookingAt()
        ? Arrays.stream(release.group().split("\\.", -1)).mapToInt(Integer::parseInt).toArray()
        : new int[0];
  }

  private static String unscraped(Set<String> nodes) {
    return "Prometheus scrapes no exporter on "
        + HostList.brief(nodes)
        + ", so jobs there have no data. Run jobstats setup, and see systemctl status"
        + " jobstats-targets.";
  }

  /** Series under other names, or without targets, leave open which nodes have an exporter. */
  private static boolean hasOtherSigns(Inspection inspection, NodeExporters exporters) {
    return !exporters.scraped().isEmpty()
        || !exporters.serving().isEmpty()
        || inspection.recentRows().stream()
            .anyMatch(row -> !inspection.sightings(row.job()).isEmpty());
  }

  private static Set<String> refused(Inspection inspection, NodeExporters exporters) {
    return exporters.down().isEmpty()
        ? Set.of()
        : RefusedScrapes.among(
                inspection.targets(),
                inspection.config().prometheus(),
                inspection.controller().cluster(),
                inspection.nodes())
            .nodes();
  }
}
