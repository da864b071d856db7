package jobstats.insight.guard;

import java.util.Optional;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.insight.live.JobTrace;

/**
 * A job that a policy covers. Times are in seconds.
 *
 * @param askedGpus at least one; an exclusive job holds more
 * @param exemption the claim in {@code comment}
 */
public record CoveredJob(
    JobTrace trace, Policy policy, int askedGpus, String comment, Optional<Exemption> exemption) {
  static Optional<CoveredJob> of(
      Attempt attempt, JobRequest request, GuardConfig guard, PrometheusConfig config) {
    return guard
        .policyOf(attempt)
        .filter(policy -> !policy.spares(attempt, request))
        .map(
            policy ->
                new CoveredJob(
                    new JobTrace(attempt, policy.idleRule(), config),
                    policy,
                    request.gpus(),
                    request.comment(),
                    Exemption.in(request.comment())));
  }

  public Attempt attempt() {
    return trace.attempt();
  }

  public Job job() {
    return trace.job();
  }

  public String user() {
    return attempt().details().user();
  }

  CoveredJob under(Policy other) {
    return new CoveredJob(trace, other, askedGpus, comment, exemption);
  }

  CoveredJob withComment(String other) {
    return new CoveredJob(trace, policy, askedGpus, other, Exemption.in(other));
  }

  /** Tells it from every other attempt of its cluster. */
  String key() {
    return job().rawId() + "@" + job().start();
  }

  /** The GPUs that came with its nodes. So many may be idle, whichever they are. */
  int unaskedGpus() {
    return job().allocation().gpus() - askedGpus;
  }

  /** How many of the GPUs that it holds have to be idle. */
  int enough() {
    return unaskedGpus() + (policy.anyGpu() ? 1 : askedGpus);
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
