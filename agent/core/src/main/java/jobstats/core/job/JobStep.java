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

  /** Whether it was told to stop or was killed, which hides the cause from the script. */
  public boolean wasStopped() {
    return state == JobState.TIMEOUT || STOPS.contains(ending.likelySignal());
  }

  /**
   * Whether it failed while its job went on, or by itself at the job's end. Slurm records a step
   * that any signal ended as cancelled, also one that crashed.
   *
   * @param jobEnd 0 while the job runs
   */
  boolean failedIn(JobState job, long jobEnd) {
    if (!isNumbered()) {
      return false;
    }
    if (state == JobState.OUT_OF_MEMORY
        || CRASHES.contains(ending.signal())
        || (state == JobState.TIMEOUT && job != JobState.TIMEOUT)) {
      return true;
    }
    if (state == JobState.CANCELLED) {
      // Pre-emption signals the steps a grace time before it ends the job.
      return ending.signal() > 0
          && (jobEnd == 0 || end < jobEnd)
          && job != JobState.PREEMPTED
          && job != JobState.REQUEUED;
    }
    boolean stopped = (job != JobState.COMPLETED && job != JobState.FAILED) || wasStopped();
    boolean cutOff = jobEnd > 0 && (end > jobEnd || (end == jobEnd && stopped));
    // A step whose end was lost has its job's state, and no exit code.
    boolean lost = state == JobState.FAILED && ending.exitCode() + ending.signal() == 0;
    return state.isFailure() && !cutOff && !lost;
  }

  /** Whether a signal ended it as its job ended. Its record can come a second after the job's. */
  boolean wasSignalledAt(long jobEnd) {
    return isNumbered() && ending.likelySignal() > 0 && end >= jobEnd && end <= jobEnd + 1;
  }

  /** Whether the script exited as srun does for this step's signal. */
  boolean explains(Ending script) {
    return script.signal() == 0 && script.likelySignal() == ending.likelySignal();
  }
}
