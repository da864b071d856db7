package jobstats.backfill.pass;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import jobstats.backfill.scan.EndedJobs;
import jobstats.backfill.scan.Span;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.QueryFailure;
import jobstats.core.summary.Measurement;

/**
 * A wrong label looks just like a job without data. This tells them apart by the cluster's newest
 * jobs.
 */
public final class SetUpCheck {
  /** Well within the 15 days that Prometheus keeps by default. */
  private static final Duration RECENT = Duration.ofDays(7);

  private static final int MANY = 10;
  private static final int WITNESSES = 200;

  private final EndedJobs jobs;
  private final Metrics prometheus;
  private final Instant now;
  private boolean decided;
  private Optional<String> doubt = Optional.empty();

  public SetUpCheck(EndedJobs jobs, Metrics prometheus, Instant now) {
    this.jobs = jobs;
    this.prometheus = prometheus;
    this.now = now;
  }

  /** Notes that a job had data, which proves the set-up if the job is recent. */
  void hadData(Job job) {
    decided |= job.end() >= now.minus(RECENT).getEpochSecond();
  }

  /** Why an empty answer is not to be believed, if it is not. */
  Optional<String> doubt() {
    if (!decided) {
      doubt = examine();
      decided = true;
    }
    return doubt;
  }

  private Optional<String> examine() {
    PrometheusConfig config = prometheus.config();
    Span recent =
        new Span(now.minus(RECENT).getEpochSecond(), now.minus(config.settle()).getEpochSecond());
    List<Job> witnesses =
        jobs.newest(recent, config.samplingPeriod().multipliedBy(2), WITNESSES).stream()
            .map(Row::job)
            .toList();
    if (witnesses.size() < MANY
        || anyHasData(witnesses.subList(0, MANY))
        || anyHasData(witnesses.subList(MANY, witnesses.size()))) {
      return Optional.empty();
    }
    return Optional.of(
        "Prometheus has nothing for any of the "
            + witnesses.size()
            + " newest jobs on "
            + jobs.cluster()
            + ", so the set-up is wrong and no job is marked JS1:None. Run `jobstats check`.");
  }

  private boolean anyHasData(List<Job> witnesses) {
    List<Measurement> measurements = new Pipeline(prometheus).measure(witnesses);
    if (measurements.stream().anyMatch(Measurement.Measured.class::isInstance)) {
      return true;
    }
    for (Measurement measurement : measurements) {
      if (measurement instanceof Measurement.Failed failed
          && failed.cause() instanceof QueryFailure) {
        throw failed.cause();
      }
    }
    return false;
  }
}
