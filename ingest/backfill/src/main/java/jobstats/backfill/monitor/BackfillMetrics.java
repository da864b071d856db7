package jobstats.backfill.monitor;

import io.prometheus.client.Counter;
import io.prometheus.client.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import jobstats.backfill.goal.JobOutcome;
import jobstats.backfill.pass.PassResult;
import jobstats.core.prometheus.ClusterMetrics;

/** The backfill's metrics. Their {@code cluster} label keeps several textfiles apart. */
public final class BackfillMetrics {

  private static final Set<JobOutcome> OUTCOMES =
      EnumSet.range(JobOutcome.STORED, JobOutcome.WAITING);

  private final ClusterMetrics metrics = new ClusterMetrics("jobstats_ingest_");
  private final Counter jobs =
      metrics.counter("jobs_total", "Jobs by outcome, since the process started.", "outcome");
  private final Counter queries = metrics.counter("queries_total", "Queries to Prometheus.");
  private final Counter querySeconds =
      metrics.counter("query_seconds_total", "Time that queries to Prometheus took.");
  private final Gauge backlog =
      metrics.gauge("backlog_jobs", "Ended jobs that are known to lack a summary.");
  private final Gauge oldest =
      metrics.gauge("oldest_missing_seconds", "Time since the oldest job of the backlog ended.");
  private final Gauge lastPass =
      metrics.gauge("last_pass_timestamp_seconds", "When the last pass ended.");
  private final Gauge lastSuccess =
      metrics.gauge(
          "last_success_timestamp_seconds",
          "When a pass last ended without a fault of the database, Prometheus or the set-up; 0 if"
              + " none is known.");
  private final Map<String, String> faults = new ConcurrentSkipListMap<>();

  public void passEnded(
      PassResult result,
      Optional<Instant> succeeded,
      long queryCount,
      Duration queryTime,
      Instant now) {
    String cluster = result.cluster();
    OUTCOMES.forEach(
        outcome ->
            jobs.labels(cluster, outcome.name().toLowerCase(Locale.ROOT))
                .inc((double) result.count(outcome)));
    queries.labels(cluster).inc((double) queryCount);
    querySeconds.labels(cluster).inc(queryTime.toNanos() / 1e9);
    backlog.labels(cluster).set(result.backlog());
    oldest.labels(cluster).set((double) result.oldestMissing(now).toSeconds());
    lastPass.labels(cluster).set((double) now.getEpochSecond());
    lastSuccess.labels(cluster).set((double) succeeded.orElse(Instant.EPOCH).getEpochSecond());
    result
        .fault()
        .ifPresentOrElse(
            fault -> faults.put(cluster, cluster + ": " + fault), () -> faults.remove(cluster));
  }

  /** Why the last pass of each cluster broke down, for those where it did. */
  List<String> faults() {
    return List.copyOf(faults.values());
  }

  public String text() {
    return metrics.text();
  }
}
