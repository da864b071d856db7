package jobstats.insight.guard;

import java.util.Locale;
import jobstats.core.job.Job;
import jobstats.insight.live.IdlePeriod;

/**
 * What a pass does about one job.
 *
 * @param time in seconds since 1970
 * @param idleGpus those that have been idle for as long as the policy allows
 */
public record Action(Kind kind, CoveredJob covered, long time, IdlePeriod period, int idleGpus) {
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

  /** What the job held after this, if it is a cancellation of the past. */
  public double gpuHoursFreed() {
    return kind == Kind.CANCEL ? job().allocation().gpus() * (job().end() - time) / 3600.0 : 0;
  }
}
