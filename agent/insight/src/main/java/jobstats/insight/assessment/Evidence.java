package jobstats.insight.assessment;

import java.util.Locale;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/** What a job's figures rest on. */
public enum Evidence {
  /** A summary of all the job's nodes. */
  COMPLETE,
  /** A summary that lacks a node, a GPU or a long stretch of one's time. */
  INCOMPLETE,
  /** Slurm's own counts of CPU time and memory. */
  SLURM,
  NONE;

  /**
   * Whether the summary has fewer nodes or GPUs than the job had. Other writers set no flag for
   * that.
   */
  static boolean lacksDevices(Job job, Summary summary) {
    int withCpu = 0;
    for (NodeUsage node : summary.nodes().values()) {
      withCpu += node.cpuSeconds().isPresent() ? 1 : 0;
    }
    int gpus = summary.gpusSeen();
    // No data of a kind at all is a site without that exporter.
    Allocation allocation = job.allocation();
    return summary.nodes().size() < allocation.nodes()
        || (withCpu > 0 && withCpu < allocation.nodes())
        || (gpus > 0 && gpus < allocation.gpus());
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
