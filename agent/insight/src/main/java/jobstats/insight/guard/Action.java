package jobstats.insight.guard;

import java.util.List;
import java.util.Locale;
import jobstats.core.job.Job;
import jobstats.insight.live.IdleGpu;
import jobstats.insight.live.IdlePeriod;

/**
 * What a pass does about one job.
 *
 * @param time in seconds since 1970
 * @param idle the GPUs that have been idle for as long as the policy allows
 */
public record Action(
    Kind kind, CoveredJob covered, long time, IdlePeriod period, List<IdleGpu> idle) {
  /** What is done. */
  public enum Kind {
    WARN,
    CANCEL;

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Job job() {
    return covered.job();
  }

  /** The idle GPUs that count against the job, which those that it did not ask for never do. */
  public int idleGpus() {
    return idle.size() - covered.unaskedGpus();
  }

  /** Whether this cancels a job whose GPUs worked again later. */
  public boolean isWrongKill() {
    return kind == Kind.CANCEL && period.resumes();
  }

  /** What the job held after this, if it is a right cancellation of the past. */
  public double gpuHoursFreed() {
    return kind == Kind.CANCEL && !isWrongKill()
        ? job().allocation().gpus() * (job().end() - time) / 3600.0
        : 0;
  }
}
