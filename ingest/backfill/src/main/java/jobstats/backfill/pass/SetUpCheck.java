package jobstats.backfill.pass;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.backfill.scan.EndedJobs;
import jobstats.backfill.scan.Span;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.QueryFailure;
import jobstats.core.summary.Measurement;

/**
 * A wrong label looks just like a job without data. So an empty answer is believed only with proof
 * that Prometheus knows the cluster: data of one of its jobs, or else series of one of its nodes.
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

  /** Why it is not to be believed that {@code job} has no data, if it is not. */
  Optional<String> doubt(Job job) {
    if (!decided) {
      doubt =
          examine(job)
              .map(
                  cause ->
                      "no job on %s is marked JS1:None, as Prometheus may not know this cluster: %s"
                          .formatted(jobs.cluster(), cause));
      decided = true;
    }
    return doubt;
  }

  /** The doubt that has come up so far, without a new question. */
  Optional<String> knownDoubt() {
    return doubt;
  }

  private Optional<String> examine(Job job) {
    long settled = now.minus(prometheus.config().settle()).getEpochSecond();
    List<Job> recent = newest(new Span(now.minus(RECENT).getEpochSecond(), settled));
    // Where many recent jobs have nothing, an older one's data proves only that it once worked.
    boolean many = recent.size() >= MANY;
    List<Job> witnesses =
        many
            ? recent
            : Stream.concat(newest(new Span(0, now.getEpochSecond())).stream(), Stream.of(job))
                .distinct()
                .toList();
    int few = Math.min(MANY, witnesses.size());
    if (anyHasData(witnesses.subList(0, few))
        || anyHasData(witnesses.subList(few, witnesses.size()))) {
      return Optional.empty();
    }
    Absence absence = new Absence(prometheus);
    for (Job witness : witnesses.subList(0, few)) {
      Optional<String> misfiled = absence.misfiled(witness);
      if (misfiled.isPresent()) {
        return Optional.of("there is no data for " + witness + ": " + misfiled.get());
      }
    }
    return many
        ? Optional.of(
            "Prometheus has nothing for any of the %s newest jobs. Run `jobstats check`."
                .formatted(recent.size()))
        : absence.unknownCluster(witnesses, now);
  }

  private List<Job> newest(Span span) {
    return jobs
        .newest(span, prometheus.config().samplingPeriod().multipliedBy(2), WITNESSES)
        .stream()
        .map(Row::job)
        .toList();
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
