package jobstats.insight.usage;

import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;

/** Tells what a job held and left alone. What was not measured is not unused. */
public final class Unused {
  /** A job's shell and Slurm's own steps take a little time on any node. */
  private static final double IDLE_CORES = 0.01;

  private Unused() {}

  public static boolean gpu(GpuUsage gpu) {
    return gpu.utilization().orElse(100) == 0;
  }

  public static boolean node(NodeUsage node, long seconds) {
    return node.cpuSeconds().isPresent()
        && node.cpuSeconds().getAsDouble() < IDLE_CORES * seconds
        && node.gpus().values().stream().allMatch(Unused::gpu);
  }
}
