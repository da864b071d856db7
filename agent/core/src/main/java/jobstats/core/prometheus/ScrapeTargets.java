package jobstats.core.prometheus;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.job.Job;
import jobstats.core.series.KnownExporters;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;

/** What Prometheus scraped on the nodes of a job that has no series. */
record ScrapeTargets(Metrics prometheus, Job job) {
  private static final int MAX_NODES_ASKED = 200;
  private static final long DAY = 86_400;

  /** A sentence or two. Only an exporter that should have reported the job is blamed. */
  String explain(long now) {
    List<Series> targets =
        prometheus.query(
            "max_over_time("
                + onItsNodes(List.of("up"))
                + "["
                + Math.clamp(job.span(), 1, Absence.JOB_LOOK)
                + "s])",
            job.end());
    if (targets.isEmpty()) {
      return "Prometheus holds other data from that time, but shows no scrape target on "
          + Printable.excerpt(job.nodeList(), 60)
          + ".";
    }
    List<Series> responsible = responsible(targets, now);
    List<Series> suspects = responsible.isEmpty() ? targets : responsible;
    if (suspects.stream().allMatch(ScrapeTargets::wasDown)) {
      return "The exporter at " + address(suspects.getFirst()) + " was down.";
    }
    return "Its nodes were scraped, but no exporter there reported this job."
        + responsible.stream()
            .filter(target -> !wasDown(target))
            .findFirst()
            .map(
                up ->
                    " The CPU exporter at "
                        + address(up)
                        + " was up, so it probably looks for Slurm's cgroups in the wrong place.")
            .orElse("");
  }

  /** The targets of the CPU exporter: by their port, or by what they served within a day. */
  private List<Series> responsible(List<Series> targets, long now) {
    List<String> names =
        prometheus.config().exporters().stream()
            .flatMap(exporter -> exporter.metricNames(Set.of(Quantity.CPU_SECONDS)).stream())
            .distinct()
            .toList();
    if (names.isEmpty()) {
      return List.of();
    }
    Set<String> serving =
        prometheus
            .query(
                "count by (instance) (last_over_time(" + onItsNodes(names) + "[" + 2 * DAY + "s]))",
                Math.min(now, job.end() + DAY))
            .stream()
            .map(ScrapeTargets::address)
            .collect(Collectors.toSet());
    return targets.stream()
        .filter(
            target ->
                serving.contains(address(target))
                    || KnownExporters.NODE_PORTS.contains(address(target).replaceFirst(".*:", "")))
        .toList();
  }

  private Selector onItsNodes(List<String> names) {
    NodeNames nodeNames = prometheus.config().nodeNames();
    Set<String> nodes = job.nodes().stream().limit(MAX_NODES_ASKED).collect(Collectors.toSet());
    return Selector.named(names).matches(nodeNames.label(), nodeNames.regex(nodes));
  }

  private static boolean wasDown(Series target) {
    return !target.samples().isEmpty() && target.samples().value(0) == 0;
  }

  private static String address(Series target) {
    return Printable.excerpt(target.label("instance"), 60);
  }
}
