package jobstats.insight.waiting;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.process.Deadline;
import jobstats.core.text.Figures;
import jobstats.insight.advice.SimilarJobs;
import jobstats.insight.advice.WaitRange;
import jobstats.insight.usage.WaitSample;

/**
 * How long similar jobs waited, and which jobs those were.
 *
 * @param hours how far back they started
 * @param whose such as {@code your own}
 */
public record RecentWaits(String partition, Optional<WaitRange> range, long hours, String whose) {
  private static final List<Integer> HOURS = List.of(2, 24, 6 * 24, WaitRange.DAYS * 24);

  /** A longer span is read only if it should have no more rows, to spare slurmdbd. */
  private static final long MOST_ROWS = 20_000;

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** The server's answer. */
  public static RecentWaits ofAllUsers(SimilarJobs like, WaitRange range) {
    return new RecentWaits(
        like.partition(), Optional.of(range), WaitRange.DAYS * 24, "those of all users");
  }

  /** From the jobs that accounting shows the user {@code reader}. Empty if it does not answer. */
  public static Optional<RecentWaits> read(
      JobRepository jobs, SimilarJobs like, long reader, long now) {
    Deadline deadline = Deadline.after(PATIENCE);
    Optional<RecentWaits> found = Optional.empty();
    double rowsAnHour = 0;
    for (int hours : HOURS) {
      if (rowsAnHour * hours > MOST_ROWS) {
        break;
      }
      try {
        Reading reading = deadline.await(() -> new Reading(jobs, like, now - hours * 3600L));
        found =
            Optional.of(
                new RecentWaits(like.partition(), reading.range(), hours, reading.whose(reader)));
        rowsAnHour = (double) reading.rows / hours;
      } catch (Failure _) {
        break;
      }
    }
    return found;
  }

  public String words() {
    String span = hours > 24 ? hours / 24 + " days" : hours + " hours";
    return range
        .map(
            waits ->
                "In the last %s, 8 in 10 jobs of about this size in partition %s waited %s once they were free to start. The jobs are %s."
                    .formatted(span, partition, waits.words(), whose))
        .orElse(
            "Too few jobs of about this size started in partition %s in the last %s to give a range. The jobs looked at are %s."
                .formatted(partition, span, whose));
  }

  /** An array counts once, with its first task, as the others wait for each other. */
  private static final class Reading {
    private final Map<String, Long> waits = new HashMap<>();
    private final Set<Long> users = new HashSet<>();
    private long rows;

    Reading(JobRepository jobs, SimilarJobs like, long since) {
      jobs.forEach(
          JobQuery.of(new JobScope(List.of(), List.of(), List.of(like.partition()))).since(since),
          Set.of(Detail.OWNER, Detail.USER_ID, Detail.ALLOCATION, Detail.REQUEST),
          job -> {
            rows++;
            for (Attempt attempt : job.attempts()) {
              if (attempt.job().start() >= since
                  && attempt.waited().isPresent()
                  && like.includes(attempt)) {
                waits.merge(job.label().split("_", 2)[0], attempt.waited().getAsLong(), Math::min);
                users.add(attempt.details().submission().uid());
              }
            }
          });
    }

    Optional<WaitRange> range() {
      WaitSample sample = new WaitSample();
      waits.values().forEach(sample::add);
      return WaitRange.of(sample.size(), sample::percentile);
    }

    String whose(long reader) {
      if (range().isEmpty()) {
        return "those that Slurm shows you";
      }
      return users.equals(Set.of(reader))
          ? "all your own"
          : "those of " + Figures.count(users.size(), "user");
    }
  }
}
