package jobstats.core.job;

import java.util.List;
import java.util.stream.Stream;

/**
 * A job's steps, of which only some are kept if there are many.
 *
 * @param failed the first of those that failed, in the order of their starts
 * @param others the batch step and its like, and the longest of the rest, in the same order
 * @param numbered how many srun started in all
 * @param failures how many failed in all
 */
public record Steps(
    List<JobStep> failed, List<JobStep> others, long numbered, long failures, Rest rest) {
  public static final Steps NONE = new Steps(List.of(), List.of(), 0, 0, Rest.NONE);

  /** The steps that were not kept: their sums, and their highest peak. */
  public record Rest(
      long steps,
      long seconds,
      double cpuSeconds,
      double peakBytes,
      double readBytes,
      double writtenBytes) {
    static final Rest NONE = new Rest(0, 0, 0, 0, 0, 0);

    public static Rest of(JobStep step) {
      SlurmCounts its = step.counts();
      return new Rest(
          1,
          step.seconds(),
          its.cpuSeconds(),
          its.peakBytes(),
          its.readBytes(),
          its.writtenBytes());
    }

    Rest plus(Rest other) {
      return new Rest(
          steps + other.steps,
          seconds + other.seconds,
          cpuSeconds + other.cpuSeconds,
          Math.max(peakBytes, other.peakBytes),
          readBytes + other.readBytes,
          writtenBytes + other.writtenBytes);
    }
  }

  public boolean isEmpty() {
    return failed.isEmpty() && others.isEmpty();
  }

  Steps then(Steps later) {
    return isEmpty() || later.isEmpty()
        ? (isEmpty() ? later : this)
        : new Steps(
            Stream.concat(failed.stream(), later.failed.stream()).toList(),
            Stream.concat(others.stream(), later.others.stream()).toList(),
            numbered + later.numbered,
            failures + later.failures,
            rest.plus(later.rest));
  }
}
