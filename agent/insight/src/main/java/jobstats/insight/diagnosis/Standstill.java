package jobstats.insight.diagnosis;

import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.job.JobState;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.Summary;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Evidence;

/**
 * The end of a job, in which it did nothing.
 *
 * @param after the second from its start at which that began
 * @param onlyGpus whether its cores went on, as they do while they wait for a GPU that hangs
 */
public record Standstill(long after, boolean onlyGpus) {
  /** With less CPU time than this on every node, a job never began to work. */
  private static final double START_UP_SECONDS = 30;

  /** Only complete data shows one. */
  static Optional<Standstill> of(Assessment job, IdleRule rule) {
    if (job.evidence() != Evidence.COMPLETE) {
      return Optional.empty();
    }
    Summary summary = job.summary().orElseThrow();
    OptionalLong cpu = summary.idle().cpu();
    OptionalLong gpu = summary.idle().gpuAt(rule.load());
    if (gpu.isPresent()) {
      return Optional.of(new Standstill(Math.max(cpu.orElse(0), gpu.getAsLong()), cpu.isEmpty()));
    }
    boolean stopped = cpu.isPresent() || neverBegan(job, summary);
    return stopped && usedNoGpu(job, summary, rule)
        ? Optional.of(new Standstill(cpu.orElse(0), false))
        : Optional.empty();
  }

  /** A job that ended by itself may have had nothing more to do, so it does not count. */
  private static boolean neverBegan(Assessment job, Summary summary) {
    return (job.attempt().state() == JobState.TIMEOUT || job.details().isInteractive())
        && job.job().runSeconds() >= IdleEnd.LEAST_SECONDS
        && summary.nodes().values().stream()
            .allMatch(node -> node.cpuSeconds().orElse(Double.MAX_VALUE) < START_UP_SECONDS);
  }

  private static boolean usedNoGpu(Assessment job, Summary summary, IdleRule rule) {
    return (!job.usesGpu() || summary.gpusSeen() > 0)
        && summary.nodes().values().stream()
            .flatMap(node -> node.gpus().values().stream())
            .allMatch(gpu -> rule.isUnused(summary, gpu));
  }
}
