package jobstats.insight.assessment;

import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/** Tells what a job held and left alone. What was not measured is not unused. */
public final class Unused {
  /** A job's shell and Slurm's own steps take a little time on any node. */
  private static final double IDLE_CORES = 0.01;

  private Unused() {}

  public static boolean gpu(GpuUsage gpu) {
    return gpu.utilization().orElse(100) == 0;
  }

  public static boolean node(Summary summary, String name, NodeUsage node) {
    return node.cpuSeconds().orElse(Double.MAX_VALUE) < IDLE_CORES * summary.countedSeconds(name)
        && node.gpus().values().stream().allMatch(Unused::gpu);
  }
}
