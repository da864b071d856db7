package jobstats.core.job;

import java.util.Set;

/**
 * One step of a job, as Slurm recorded it. Slurm counts a step once it has ended.
 *
 * @param id such as {@code 0}, {@code 0+1} or {@code batch}
 * @param name the user's own text, unescaped
 * @param end 0 while it runs
 * @param seconds its run time
 */
public record JobStep(
    String id,
    String name,
    long start,
    long end,
    long seconds,
    JobState state,
    Ending ending,
    SlurmCounts counts) {
  /** SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGXCPU, SIGXFSZ and SIGSYS. */
  private static final Set<Integer> CRASHES = Set.of(4, 5, 6, 7, 8, 11, 24, 25, 31);

  /** SIGKILL and SIGTERM. */
  private static final Set<Integer> STOPS = Set.of(9, 15);

  /** Whether srun started it, unlike the batch, extern and interactive steps. */
  public boolean isNumbered() {
    return !id.isEmpty() && Character.isDigit(id.charAt(0));
  }

  /**
   * Whether it failed by itself, and not because it or its job was stopped. Slurm records a step
   * that any signal ended as cancelled, also one that crashed.
   *
   * @param jobEnd 0 while the job runs
   */
  boolean failedIn(JobState job, long jobEnd) {
    if (!isNumbered()) {
      return false;
    }
    if (state == JobState.OUT_OF_MEMORY || CRASHES.contains(ending.signal())) {
      return true;
    }
    boolean stopped =
        (job != JobState.COMPLETED && job != JobState.FAILED)
            || STOPS.contains(ending.likelySignal());
    boolean cutOff = jobEnd > 0 && (end > jobEnd || (end == jobEnd && stopped));
    // A step whose end was lost has its job's state, and no exit code.
    boolean lost = state == JobState.FAILED && ending.exitCode() + ending.signal() == 0;
    return state.isFailure() && !cutOff && !lost;
  }
}
