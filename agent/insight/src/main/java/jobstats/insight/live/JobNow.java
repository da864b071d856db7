package jobstats.insight.live;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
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
      Comparator.comparingDouble((JobNow now) -> -now.idleGpuSeconds())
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
    return idleness.stream()
        .mapToDouble(_ -> idlePeriod().map(IdlePeriod::seconds).orElse(0L))
        .findAny();
  }

  public Optional<IdlePeriod> idlePeriod() {
    return idleness.flatMap(Idleness::shared);
  }

  public boolean isIdleLonger() {
    return idlePeriod().filter(IdlePeriod::longer).isPresent();
  }

  private double idleGpuSeconds() {
    return idleGpus().orElse(0) * idleSeconds().orElse(0);
  }
}
