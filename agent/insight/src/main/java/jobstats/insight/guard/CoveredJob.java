package jobstats.insight.guard;

import java.util.Optional;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.insight.live.JobTrace;

/** A job that a policy covers. Times are in seconds. */
public record CoveredJob(JobTrace trace, Policy policy, Optional<Exemption> exemption) {
  static Optional<CoveredJob> of(
      Attempt attempt, String comment, GuardConfig guard, PrometheusConfig config) {
    return guard
        .policyOf(attempt)
        .map(
            policy ->
                new CoveredJob(
                    new JobTrace(attempt, policy.idleRule(), config),
                    policy,
                    Exemption.in(comment)));
  }

  public Attempt attempt() {
    return trace.attempt();
  }

  public Job job() {
    return trace.job();
  }

  /** Tells it from every other attempt of its cluster. */
  String key() {
    return job().rawId() + "@" + job().start();
  }

  /** How many of its GPUs have to be idle. */
  int enough() {
    return policy.anyGpu() ? 1 : job().allocation().gpus();
  }

  long warnAfter() {
    return Math.max(
        policy.warnAfter(),
        Math.min(policy.maxExemption(), exemption.map(Exemption::seconds).orElse(0L)));
  }

  /** 0 if it is only warned: to cancel one component of a heterogeneous job can end them all. */
  long notice() {
    return job().label().contains("+") ? 0 : policy.notice();
  }

  /** The longest idleness that bears on what is done. */
  long horizon() {
    return warnAfter() + notice();
  }
}
