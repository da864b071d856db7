package jobstats.insight.usage;

import java.util.Collection;
import java.util.Optional;
import jobstats.core.job.Allocation;
import jobstats.core.job.JobDetails;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/** What a job's figures rest on. */
public enum Evidence {
  /** A summary of all the job's nodes. */
  COMPLETE,
  /** A summary that lacks a node, a GPU or the job's end. */
  INCOMPLETE,
  /** Slurm's own CPU time or MaxRSS. */
  SLURM,
  NONE;

  public static Evidence of(JobDetails details, Optional<Summary> measured) {
    if (measured.isEmpty() || measured.get().nodes().isEmpty()) {
      return details.cpuSeconds().isPresent() || details.maxRss().isPresent() ? SLURM : NONE;
    }
    Summary summary = measured.get();
    Allocation allocation = details.job().allocation();
    Collection<NodeUsage> nodes = summary.nodes().values();
    // Other writers set no flag. No data of a kind at all is a site without that exporter.
    long withCpu = nodes.stream().filter(node -> node.cpuSeconds().isPresent()).count();
    int gpus = nodes.stream().mapToInt(node -> node.gpus().size()).sum();
    boolean lacking =
        nodes.size() < allocation.nodes()
            || (withCpu > 0 && withCpu < allocation.nodes())
            || (gpus > 0 && gpus < allocation.gpus());
    return summary.incomplete() || lacking ? INCOMPLETE : COMPLETE;
  }
}
