package jobstats.insight.live;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.insight.assessment.Share;

/**
 * A running job's use over the last minutes. A figure that lacks a node or a GPU is empty.
 *
 * @param idleness empty if it is not known; a job without GPUs has none that are idle
 */
public record JobNow(
    Attempt attempt,
    Optional<Share> cpu,
    Optional<Share> memory,
    Optional<Share> gpu,
    Optional<Idleness> idleness) {
  /** Those that waste the most GPU time come first. */
  private static final Comparator<JobNow> WORST_FIRST =
      Comparator.comparingDouble((JobNow now) -> -now.idleGpuSeconds().orElse(0))
          .thenComparingLong(now -> now.job().rawId());

  /** The worst first; with {@code onlyIdle}, without those that have no idle GPU. */
  public static List<JobNow> ranked(List<JobNow> jobs, boolean onlyIdle) {
    return jobs.stream()
        .filter(job -> !onlyIdle || job.idlePeriod().isPresent())
        .sorted(WORST_FIRST)
        .toList();
  }

  public Job job() {
    return attempt.job();
  }

  public OptionalDouble idleGpus() {
    return idleness.stream().mapToDouble(Idleness::idleGpus).findAny();
  }

  /** The time for which all of {@link #idleGpus} have been idle. */
  public OptionalDouble idleSeconds() {
    return seconds(Idleness::shared);
  }

  public boolean isIdleLonger() {
    return idleness.flatMap(Idleness::shared).filter(IdlePeriod::longer).isPresent();
  }

  /** That of the GPU which has been idle longest. */
  public Optional<IdlePeriod> idlePeriod() {
    return idleness.flatMap(Idleness::longest);
  }

  public OptionalDouble longestIdleSeconds() {
    return seconds(Idleness::longest);
  }

  public boolean isLongestIdleLonger() {
    return idlePeriod().filter(IdlePeriod::longer).isPresent();
  }

  /** The sum of each GPU's idle time. */
  public OptionalDouble idleGpuSeconds() {
    return idleness.stream().mapToDouble(Idleness::gpuSeconds).findAny();
  }

  private OptionalDouble seconds(Function<Idleness, Optional<IdlePeriod>> period) {
    return idleness.stream()
        .mapToDouble(known -> period.apply(known).map(IdlePeriod::seconds).orElse(0L))
        .findAny();
  }
}
