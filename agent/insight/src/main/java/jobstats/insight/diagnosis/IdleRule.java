package jobstats.insight.diagnosis;

import java.time.Duration;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/**
 * What counts as idle, for the report, usage, {@code top} and the guard alike.
 *
 * @param load a GPU is idle up to this load, in percent
 * @param shortestPause a shorter pause between two pieces of work need not be remembered
 */
public record IdleRule(double load, Duration shortestPause) {
  /** For a job that no policy of the guard covers. */
  public static final IdleRule DEFAULT = new IdleRule(0, Duration.ofHours(1));

  /** A job's shell and Slurm's own steps take a little time on any node. */
  private static final double UNUSED_CORES = 0.01;

  /**
   * Whether the GPU was idle throughout. What was not measured is not unused, and a mean above 0
   * proves nothing if the job's GPUs are known to have worked and then stopped.
   */
  boolean isUnused(Summary summary, GpuUsage gpu) {
    return gpu.utilization().orElse(100) <= (summary.idle().gpuAt(load).isPresent() ? 0 : load);
  }

  boolean isUnused(Summary summary, String name, NodeUsage node) {
    return node.cpuSeconds().orElse(Double.MAX_VALUE) < UNUSED_CORES * summary.countedSeconds(name)
        && node.gpus().values().stream().allMatch(gpu -> isUnused(summary, gpu));
  }
}
