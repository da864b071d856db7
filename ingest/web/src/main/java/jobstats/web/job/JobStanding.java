package jobstats.web.job;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.slurm.QueueEntry;
import jobstats.insight.waiting.WhyWaiting;

/**
 * Where a job stands that has no one attempt to show: it waits, never ran, or has many parts.
 *
 * @param parts by their numbers; none for a task of which Slurm has kept no record
 * @param why present while the controller has a part that waits or runs
 * @param confirmed false if the controller was needed and did not answer
 */
public record JobStanding(
    JobId id, Heading heading, List<JobPart> parts, Optional<WhyWaiting> why, boolean confirmed) {
  /** What was submitted, and whether it has had an attempt. */
  public record Heading(
      String name,
      String user,
      String account,
      String partitions,
      String qos,
      long submitted,
      boolean hasRun) {
    static Heading of(QueueEntry job) {
      return new Heading(
          job.name(),
          job.user(),
          job.account(),
          job.partitions(),
          job.qos(),
          job.submitted(),
          job.restarts() > 0);
    }

    static Heading of(JobRecord job) {
      JobDetails last = job.details();
      return new Heading(
          last.name(),
          last.user(),
          last.account(),
          last.partition(),
          last.qos(),
          job.submitted(),
          job.hasStarted());
    }
  }

  /** Whether the id stands for a whole array or heterogeneous job. */
  public boolean isGroup() {
    return parts.size() > 1
        || (JobId.leaderOf(id.text()).equals(id.text())
            && parts.stream().anyMatch(part -> part.label().startsWith(id + "_")));
  }

  public boolean isArray() {
    return isGroup() && parts.getFirst().label().contains("_");
  }

  /** What can be said of a task without {@link #parts}. */
  public String noRecord() {
    return "Slurm keeps no record of task "
        + id
        + ". Either it was cancelled before it started, or it was never in the array.";
  }

  /** Whether nothing more will be learnt of it. */
  public boolean isSettled() {
    return confirmed && parts.stream().allMatch(JobPart::isSettled);
  }

  /** Whether an array has more tasks than were read. */
  public boolean isCut() {
    return parts.size() >= SqlParts.MOST_ROWS;
  }

  /** How many parts are in each state, from the one that speaks for the whole. */
  public SequencedMap<JobState, Long> counts() {
    SequencedMap<JobState, Long> counts = new LinkedHashMap<>();
    parts.stream()
        .sorted(Comparator.comparingInt(JobStanding::rank))
        .forEach(
            part -> counts.merge(part.state(), isGroup() ? part.tasks().count() : 1, Long::sum));
    return counts;
  }

  /** What goes on comes before what is over, and a bad end before a good one. */
  public static int rank(JobPart part) {
    return switch (part.state()) {
      case RUNNING -> 0;
      case COMPLETED -> 5;
      case UNKNOWN -> 2;
      default -> !part.isOver() ? 1 : part.state().isFailure() ? 3 : 4;
    };
  }
}
