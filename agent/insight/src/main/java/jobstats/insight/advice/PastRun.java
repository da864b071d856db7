package jobstats.insight.advice;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Standstill;
import jobstats.insight.workload.Launcher;

/**
 * One attempt of a script, cut down to what advice needs. Times are in seconds.
 *
 * @param end {@link Long#MAX_VALUE} while it runs
 * @param worked its run time; if all of it hung until its limit, only the time before that
 * @param outOfTime whether it was stopped at its time limit, and had not hung
 * @param outOfMemory whether it, or a process of it, was killed for lack of memory
 */
public record PastRun(
    String label,
    long rawId,
    long submitted,
    long start,
    long end,
    long seconds,
    long worked,
    boolean outOfTime,
    boolean outOfMemory,
    JobState state,
    Launcher launcher,
    ResourceRequest asked,
    PeakUsage usage) {
  public static final Comparator<PastRun> BY_SUBMISSION =
      Comparator.comparingLong(PastRun::submitted).thenComparingLong(PastRun::rawId);

  /** A shorter run has most likely failed to start, whatever its exit code. */
  static final long LEAST_SECONDS = 300;

  /**
   * If Slurm saw no more, its polls found only the script's shell, and may have missed the work.
   */
  private static final double SHELL_BYTES = 8 << 20;

  public static PastRun of(Diagnosis diagnosis) {
    return of(
        diagnosis.job().attempt(),
        diagnosis.isTimedOut(),
        diagnosis.oomKills() > 0,
        diagnosis.hang(),
        PeakUsage.of(diagnosis));
  }

  /** With only what Slurm's own row says. */
  static PastRun of(Attempt attempt) {
    return of(
        attempt, attempt.state() == JobState.TIMEOUT, false, Optional.empty(), PeakUsage.NONE);
  }

  private static PastRun of(
      Attempt attempt,
      boolean timedOut,
      boolean oomKill,
      Optional<Standstill> hang,
      PeakUsage usage) {
    Job row = attempt.job();
    JobState state = attempt.state();
    long submitted = attempt.details().submission().time();
    // How long a runaway job ran is not known.
    long seconds = state == JobState.RUNAWAY ? 0 : row.runSeconds();
    return new PastRun(
        row.label(),
        row.rawId(),
        submitted > 0 ? Math.min(submitted, row.start()) : row.start(),
        row.start(),
        row.running() && state != JobState.RUNAWAY ? Long.MAX_VALUE : row.end(),
        seconds,
        // Cores that went on may have had real work, so that is no ground for a shorter limit.
        hang.filter(end -> !end.onlyGpus()).map(Standstill::after).orElse(seconds),
        timedOut && hang.isEmpty(),
        oomKill || state == JobState.OUT_OF_MEMORY,
        state,
        Launcher.of(attempt.details()),
        ResourceRequest.of(attempt),
        usage);
  }

  /** This run, with the one of {@code sizes} that equals its own. */
  PastRun sharing(Map<ResourceRequest, ResourceRequest> sizes) {
    return new PastRun(
        label,
        rawId,
        submitted,
        start,
        end,
        seconds,
        worked,
        outOfTime,
        outOfMemory,
        state,
        launcher,
        sizes.computeIfAbsent(asked, _ -> asked),
        usage);
  }

  /** The memory of its fullest node; 0 if that was not seen. */
  public double peak() {
    return usage.peak();
  }

  public boolean hasEnded() {
    return end != Long.MAX_VALUE;
  }

  /** Whether it got to the end of its work, and so says how long that takes. */
  boolean isFinished() {
    return state == JobState.COMPLETED && seconds >= LEAST_SECONDS && !usage.doubted();
  }

  /** Whether it says how much memory that takes. */
  boolean isMeasured() {
    return state == JobState.COMPLETED
        && !outOfMemory
        && usage.conclusive()
        && usage.peak() > (usage.isCounted() ? SHELL_BYTES : 0);
  }

  /** The seconds that were too few for it; 0 unless it was stopped at work, as no session is. */
  long secondsLacked() {
    return outOfTime && launcher != Launcher.SESSION && !usage.doubted()
        ? (asked.seconds() > 0 ? asked.seconds() : seconds)
        : 0;
  }

  /** The same for the bytes of a node. */
  double bytesLacked() {
    return outOfMemory && !usage.doubted() ? Math.max(usage.peak(), asked.bytes()) : 0;
  }

  /** Whether it is known to need more than {@code other} gives. */
  boolean failsIn(ResourceRequest other) {
    return (other.seconds() > 0 && (worked > other.seconds() || secondsLacked() >= other.seconds()))
        || (other.bytes() > 0 && (usage.peak() > other.bytes() || bytesLacked() >= other.bytes()));
  }
}
