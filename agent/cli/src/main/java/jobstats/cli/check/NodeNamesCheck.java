package jobstats.cli.check;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Absence;

/** The series call the trial jobs' nodes what Slurm calls them. */
final class NodeNamesCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    return inspection.rows().stream()
        .flatMap(row -> finding(row.job(), inspection.sightings(row.job())).stream())
        .toList();
  }

  private static Optional<CheckResult> finding(Job job, List<Absence.Sighting> sightings) {
    Set<String> own = job.shortNodes();
    Set<String> seen =
        sightings.stream().map(s -> HostList.shortName(s.node())).collect(Collectors.toSet());
    Optional<String> stranger =
        sightings.stream()
            .map(Absence.Sighting::node)
            .filter(node -> !own.contains(HostList.shortName(node)))
            .sorted()
            .findFirst();
    if (seen.containsAll(own)) {
      return Optional.of(CheckResult.pass("the series name the nodes as Slurm does"));
    }
    String nodes = Printable.excerpt(job.nodeList(), 60);
    return stranger.map(
        name -> {
          String text =
              "%s ran on %s, but its series name %s. "
                  .formatted(job, nodes, Printable.quoted(name));
          String fix = " Set prometheus.node_names, node_pattern or node_label.";
          return Collections.disjoint(own, seen)
              ? CheckResult.warning(text + "Summaries will show that name." + fix)
              : CheckResult.fault(
                  text + "Where only some names match, a job's data is never complete." + fix);
        });
  }
}
