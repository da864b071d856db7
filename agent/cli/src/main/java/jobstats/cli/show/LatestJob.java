package jobstats.cli.show;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.posix.Self;

/** Finds the caller's latest job. */
final class LatestJob {
  private LatestJob() {}

  /** The one that started last, or its whole array. It looks further back only if it has to. */
  static JobId of(JobRepository source, Instant now) {
    for (int days : List.of(1, 7, 30, 365)) {
      JobQuery query =
          JobQuery.of(JobScope.ofUser("" + Self.uid()))
              .since(now.minus(Duration.ofDays(days)).getEpochSecond());
      AtomicReference<Optional<Job>> latest = new AtomicReference<>(Optional.empty());
      source.forEach(
          query,
          Set.of(),
          job ->
              job.lastAttempt().stream()
                  .map(Attempt::job)
                  .filter(one -> one.start() >= latest.get().map(Job::start).orElse(0L))
                  .forEach(one -> latest.set(Optional.of(one))));
      if (latest.get().isPresent()) {
        return new JobId(JobId.leaderOf(latest.get().get().label()));
      }
    }
    throw new Failure(
        "you have no job that has started in the last year. Name one, as in `jobstats 4711`, or see"
            + " `jobstats help`.");
  }
}
