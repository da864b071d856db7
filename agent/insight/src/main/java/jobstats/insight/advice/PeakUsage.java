package jobstats.insight.advice;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import jobstats.core.job.Allocation;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.Standstill;
import jobstats.insight.assessment.Unused;

/**
 * What one run was seen to use. Sizes are in bytes, and what was not seen is 0.
 *
 * @param whole whether it was seen for long enough and in full; if not, it used at least this
 * @param peak of the fullest node
 * @param evenPeak the same, had every node got the mean number of cores
 * @param total the sum of the nodes' peaks
 * @param nodes those that did any work
 * @param gpusPerNode the most that did any work on one node
 * @param gpuBytes the peak of the fullest GPU
 * @param gpuCapacity what its largest GPU has
 * @param gpuLoad how much of its busiest GPU it used, from 0 to 1
 */
public record PeakUsage(
    boolean whole,
    double peak,
    double evenPeak,
    double total,
    double busyCores,
    int nodes,
    int gpusPerNode,
    double gpuBytes,
    double gpuCapacity,
    double gpuLoad) {
  static final PeakUsage NONE = new PeakUsage(false, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  static PeakUsage of(Assessment job, Optional<Standstill> standstill, Duration samplingPeriod) {
    Allocation held = job.job().allocation();
    boolean whole = job.isConclusive(samplingPeriod);
    if (job.summary().isEmpty()) {
      double bytes = job.attempt().counts().peakBytes();
      return job.evidence() == Evidence.SLURM && held.nodes() == 1
          ? new PeakUsage(
              whole,
              bytes,
              bytes,
              bytes,
              job.busyCores().orElse(held.cpus()),
              1,
              held.gpus(),
              0,
              0,
              1)
          : NONE;
    }
    Summary summary = job.summary().get();
    double busy = job.busyCores().orElse(held.cpus());
    // A mean over the time in which it stood still would hide how many cores it had at work.
    double working =
        (double)
            standstill
                .filter(still -> !still.onlyGpus())
                .map(Standstill::after)
                .orElse(job.job().runSeconds());
    PeakUsage all =
        new PeakUsage(
            whole,
            0,
            0,
            0,
            Math.min(held.cpus(), busy * (double) job.job().runSeconds() / Math.max(1, working)),
            0,
            0,
            0,
            0,
            0);
    double total = 0;
    int nodes = 0;
    double activity = summary.symptoms().getOrDefault(Symptom.SM, 100.0);
    for (Map.Entry<String, NodeUsage> entry : summary.nodes().entrySet()) {
      NodeUsage node = entry.getValue();
      double peak = node.usedMemory().orElse(0);
      double meanCpus = (double) held.cpus() / held.nodes();
      total += peak;
      nodes += Unused.node(summary, entry.getKey(), node) ? 0 : 1;
      int gpus = node.gpus().size();
      double gpuBytes = 0;
      double capacity = 0;
      double load = 0;
      for (GpuUsage gpu : node.gpus().values()) {
        gpus -= Unused.gpu(gpu) ? 1 : 0;
        gpuBytes = Math.max(gpuBytes, gpu.usedMemory().orElse(0));
        capacity = Math.max(capacity, gpu.totalMemory().orElse(0));
        load =
            Math.max(
                load, Math.min(activity * summary.gpusSeen(), gpu.utilization().orElse(100)) / 100);
      }
      double even =
          held.nodes() == 1 ? peak : peak * meanCpus / node.cpus().orElse(Math.max(1, meanCpus));
      all =
          all.most(
              new PeakUsage(whole, peak, even, total, 0, nodes, gpus, gpuBytes, capacity, load));
    }
    // A site may have no exporter for its GPUs.
    return summary.gpusSeen() > 0
        ? all
        : all.most(
            new PeakUsage(whole, 0, 0, 0, 0, 0, Math.ceilDiv(held.gpus(), held.nodes()), 0, 0, 1));
  }

  /** The larger of each figure. */
  PeakUsage most(PeakUsage other) {
    return new PeakUsage(
        whole || other.whole,
        Math.max(peak, other.peak),
        Math.max(evenPeak, other.evenPeak),
        Math.max(total, other.total),
        Math.max(busyCores, other.busyCores),
        Math.max(nodes, other.nodes),
        Math.max(gpusPerNode, other.gpusPerNode),
        Math.max(gpuBytes, other.gpuBytes),
        Math.max(gpuCapacity, other.gpuCapacity),
        Math.max(gpuLoad, other.gpuLoad));
  }
}
