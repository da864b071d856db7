package jobstats.cli.check;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.slurm.Sacct;

/**
 * Picks the jobs whose series are tried: the latest that ran long enough, with GPUs and without.
 */
record TrialJobs(Site site, Optional<String> cluster) {
  /** The short looks come first, as a busy cluster's week is slow to list. */
  private static final List<String> SINCE = List.of("now-1hours", "now-1days", "now-7days");

  static Duration shortest(PrometheusConfig config) {
    return config.samplingPeriod().multipliedBy(3);
  }

  List<Row> find(List<JobId> ids) {
    if (!ids.isEmpty()) {
      JobFinder.Answer answer = new JobFinder(site, cluster).ask(ids, site.sacct().measurable());
      return ids.stream().map(answer::job).toList();
    }
    return SINCE.stream()
        .map(this::latest)
        .filter(rows -> !rows.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private List<Row> latest(String since) {
    PrometheusConfig config = site.config().prometheus();
    Instant now = site.clock().instant();
    long settled = now.minus(config.settle()).getEpochSecond();
    // A job that has only just ended may lack its last samples and its comment, and rightly so.
    BinaryOperator<Row> better =
        BinaryOperator.maxBy(
            Comparator.comparing((Row row) -> row.job().end() <= settled)
                .thenComparingLong(row -> row.job().end()));
    List<String> selection =
        new ArrayList<>(List.of("-a", "-X", "-s", "CD,F,TO", "-S", since, "-E", "now"));
    cluster.ifPresent(name -> selection.add("--clusters=" + name));
    Map<Boolean, Row> byGpuUse = new TreeMap<>();
    site.sacct().stream(
        selection,
        site.sacct().measurable(),
        line ->
            Sacct.rows(List.of(line), now).stream()
                .filter(row -> row.job().seconds() >= shortest(config).toSeconds())
                .forEach(row -> byGpuUse.merge(row.job().allocation().usesGpu(), row, better)));
    return List.copyOf(byGpuUse.values());
  }
}
