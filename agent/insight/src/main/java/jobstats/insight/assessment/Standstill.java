package jobstats.insight.assessment;

import java.util.Optional;
import jobstats.core.job.JobState;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.Summary;

/**
 * The end of a job, in which it did nothing.
 *
 * @param after the second from its start at which that began
 * @param onlyGpus whether its cores went on, as they do while they wait for a GPU that hangs
 */
public record Standstill(long after, boolean onlyGpus) {
  /** Only complete data shows one. */
  public static Optional<Standstill> of(Assessment job) {
    if (job.evidence() != Evidence.COMPLETE) {
      return Optional.empty();
    }
    Summary summary = job.summary().orElseThrow();
    IdleEnd idle = summary.idle();
    boolean left = job.attempt().state() == JobState.TIMEOUT || job.details().isInteractive();
    if (idle.cpu().isEmpty() && idle.gpu().isEmpty() && !left) {
      return Optional.empty();
    }
    boolean gpusUnused =
        (!job.usesGpu() || summary.gpusSeen() > 0)
            && summary.nodes().values().stream()
                .flatMap(node -> node.gpus().values().stream())
                .allMatch(Unused::gpu);
    if (idle.cpu().isPresent() && (gpusUnused || idle.gpu().isPresent())) {
      return Optional.of(
          new Standstill(Math.max(idle.cpu().getAsLong(), idle.gpu().orElse(0)), false));
    }
    if (idle.gpu().isPresent()) {
      return Optional.of(new Standstill(idle.gpu().getAsLong(), true));
    }
    return left
            && gpusUnused
            && job.job().runSeconds() >= IdleEnd.LEAST_SECONDS
            && neverWorked(summary)
        ? Optional.of(new Standstill(0, false))
        : Optional.empty();
  }

  /** A mean alone shows it only if the job has next to no CPU time at all. */
  private static boolean neverWorked(Summary summary) {
    return summary.nodes().values().stream()
        .allMatch(node -> node.cpuSeconds().orElse(Double.MAX_VALUE) < 30);
  }
}
