package jobstats.cli.check;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import jobstats.cli.command.Site;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;

/** Picks the jobs to check: the latest long enough job with GPUs, and the latest without. */
record TrialJobs(Site site, Optional<String> cluster) {
  /** The short looks come first, as a busy cluster's week is slow to list. */
  private static final List<Duration> SINCE =
      List.of(Duration.ofHours(1), Duration.ofDays(1), Duration.ofDays(7));

  static Duration shortest(PrometheusConfig config) {
    return config.samplingPeriod().multipliedBy(3);
  }

  List<Row> find(List<JobId> ids) {
    if (!ids.isEmpty()) {
      try (NamedJobs jobs = site.jobs(cluster).named(ids, Detail.MEASURABLE)) {
        return ids.stream().map(id -> jobs.attempts(id).getLast().rows().getLast()).toList();
      }
    }
    return SINCE.stream()
        .map(this::latest)
        .filter(rows -> !rows.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private List<Row> latest(Duration since) {
    PrometheusConfig config = site.config().prometheus();
    Instant now = site.clock().instant();
    long settled = now.minus(config.settle()).getEpochSecond();
    // A job that has only just ended may lack its last samples and its comment, and rightly so.
    BinaryOperator<Row> better =
        BinaryOperator.maxBy(
            Comparator.comparing((Row row) -> row.job().end() <= settled)
                .thenComparingLong(row -> row.job().end()));
    Map<Boolean, Row> byGpuUse = new TreeMap<>();
    JobQuery query =
        JobQuery.of(JobScope.ALL)
            .inStates(Set.of(JobState.COMPLETED, JobState.FAILED, JobState.TIMEOUT))
            .since(now.minus(since).getEpochSecond());
    site.jobs(cluster)
        .forEach(
            query,
            Detail.MEASURABLE,
            job ->
                query.attempts(job).stream()
                    .flatMap(attempt -> attempt.rows().stream())
                    .filter(row -> row.job().runSeconds() >= shortest(config).toSeconds())
                    .forEach(row -> byGpuUse.merge(row.job().allocation().usesGpu(), row, better)));
    return List.copyOf(byGpuUse.values());
  }
}
