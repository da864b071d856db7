package jobstats.core.store;

import jobstats.core.job.ClusterName;

/** Slurm's table of steps, which only the explorer reads. */
public final class StepTable {
  private StepTable() {}

  /** The quoted name of a cluster's table. */
  public static String nameOf(String cluster) {
    return "`" + ClusterName.checked(cluster) + "_step_table`";
  }
}
