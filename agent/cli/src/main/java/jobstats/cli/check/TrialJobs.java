package jobstats.cli.check;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import jobstats.cli.command.Site;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Listing;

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
      try (Listing listing = site.jobs(cluster).named(ids, Field.MEASURABLE)) {
        return ids.stream().map(id -> listing.attempts(id).getLast().rows().getLast()).toList();
      }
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
    Map<Boolean, Row> byGpuUse = new TreeMap<>();
    try (Listing listing =
        site.jobs(cluster)
            .selected(List.of("-a", "-s", "CD,F,TO", "-S", since, "-E", "now"), Field.MEASURABLE)) {
      listing.forEach(
          job ->
              job.rows().stream()
                  .filter(row -> row.job().runSeconds() >= shortest(config).toSeconds())
                  .forEach(row -> byGpuUse.merge(row.job().allocation().usesGpu(), row, better)));
    }
    return List.copyOf(byGpuUse.values());
  }
}
