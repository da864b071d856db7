package jobstats.insight.advice;

import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Standstill;
import jobstats.insight.workload.Launcher;

/**
 * What one run was seen to use. Sizes are in bytes, and what was not seen is 0.
 *
 * @param conclusive whether it was seen for long enough and in full; if not, it used at least this
 * @param peak of the fullest node, with mapped files, locked pages and swap where they were seen
 * @param evenPeak the same, had every node got the mean number of cores
 * @param total the sum of the nodes' peaks
 * @param nodes those that did any work
 * @param gpusPerNode the most that did any work on one node
 * @param gpuBytes the peak of the fullest GPU
 * @param gpuCapacity what its largest GPU has
 * @param gpuLoad how much of its busiest GPU it used, from 0 to 1
 * @param resident what the fullest node needs in memory at once: the peak, or more with huge pages
 *     or for Dask's reserve
 * @param crampedIn the memory of a node in which it swapped, waited for memory or lost a process
 * @param doubted whether its work may have been done where no exporter looks
 * @param counted the most memory that Slurm's own counts allow for; 0 if it has a summary
 */
public record PeakUsage(
    boolean conclusive,
    double peak,
    double evenPeak,
    double total,
    double busyCores,
    int nodes,
    int gpusPerNode,
    double gpuBytes,
    double gpuCapacity,
    double gpuLoad,
    double resident,
    double crampedIn,
    boolean doubted,
    double counted) {
  static final PeakUsage NONE = new PeakUsage(false, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, false, 0);

  /** A Dask worker spills its data to disk above this share of its memory. */
  private static final double DASK_SPILL = 0.6;

  static PeakUsage of(Diagnosis diagnosis) {
    Assessment job = diagnosis.job();
    Allocation held = job.job().allocation();
    if (job.summary().isEmpty() && (job.evidence() != Evidence.SLURM || held.nodes() > 1)) {
      return NONE;
    }
    Summary summary = job.summary().orElseGet(() -> Summary.empty(job.job()));
    Collection<NodeUsage> nodes = summary.nodes().values();
    List<GpuUsage> gpus = nodes.stream().flatMap(node -> node.gpus().values().stream()).toList();
    double peak = diagnosis.peakMemory().orElse(0);
    double meanCpus = (double) held.cpus() / held.nodes();
    double activity = summary.symptoms().getOrDefault(Symptom.SM, 100.0) * gpus.size();
    long unusedNodes =
        summary.nodes().entrySet().stream()
            .filter(node -> diagnosis.isUnused(node.getKey(), node.getValue()))
            .count();
    ToDoubleFunction<NodeUsage> evenPeak =
        node -> node.usedMemory().orElse(0) * meanCpus / node.cpus().orElse(Math.max(1, meanCpus));
    double load = Math.min(activity, max(gpus, gpu -> gpu.utilization().orElse(100))) / 100;
    double own = Launcher.toolOf(job.details()) == Launcher.DASK ? peak / DASK_SPILL : peak;
    return new PeakUsage(
        diagnosis.isConclusive()
            && job.counted().filter(use -> use.counts().gaps().briefSteps()).isEmpty(),
        peak,
        held.nodes() == 1 ? peak : max(nodes, evenPeak),
        Math.max(peak, nodes.stream().mapToDouble(node -> node.usedMemory().orElse(0)).sum()),
        busyCores(diagnosis),
        Math.max(1, nodes.size()) - (int) unusedNodes,
        // A site may have no exporter for its GPUs, and a GPU that hung was meant to work.
        gpus.isEmpty() || diagnosis.hang().isPresent()
            ? Math.ceilDiv(held.gpus(), held.nodes())
            : (int) max(nodes, diagnosis::usedGpus),
        max(gpus, gpu -> gpu.usedMemory().orElse(0)),
        max(gpus, gpu -> gpu.totalMemory().orElse(0)),
        gpus.isEmpty() ? 1 : load,
        Math.max(own, max(nodes, PeakUsage::withHugePages)),
        diagnosis.isShortOfMemory() ? job.attempt().memory().orElse(0) / held.nodes() : 0,
        diagnosis.isDoubted(),
        job.counted().map(CountedUse::mostBytes).orElse(0.0));
  }

  /** Whether these figures are Slurm's own counts. */
  public boolean isCounted() {
    return counted > 0;
  }

  private static double withHugePages(NodeUsage node) {
    return node.usedMemory().orElse(0) + node.otherMemory().hugePages();
  }

  /** The mean while the job worked, as a standstill would hide how many cores it can use. */
  private static double busyCores(Diagnosis diagnosis) {
    Job job = diagnosis.job().job();
    int cpus = job.allocation().cpus();
    long working =
        diagnosis
            .standstill()
            .filter(end -> !end.onlyGpus())
            .map(Standstill::after)
            .orElse(job.runSeconds());
    return Math.min(
        cpus,
        diagnosis.job().busyCores().orElse(cpus)
            * (double) job.runSeconds()
            / (double) Math.max(1, working));
  }

  private static <T> double max(Collection<T> items, ToDoubleFunction<T> figure) {
    return items.stream().mapToDouble(figure).max().orElse(0);
  }

  /** The larger of each figure. */
  PeakUsage most(PeakUsage other) {
    return new PeakUsage(
        conclusive || other.conclusive,
        Math.max(peak, other.peak),
        Math.max(evenPeak, other.evenPeak),
        Math.max(total, other.total),
        Math.max(busyCores, other.busyCores),
        Math.max(nodes, other.nodes),
        Math.max(gpusPerNode, other.gpusPerNode),
        Math.max(gpuBytes, other.gpuBytes),
        Math.max(gpuCapacity, other.gpuCapacity),
        Math.max(gpuLoad, other.gpuLoad),
        Math.max(resident, other.resident),
        Math.max(crampedIn, other.crampedIn),
        doubted || other.doubted,
        Math.max(counted, other.counted));
  }

  /** As if it had kept {@code cpus} busy, and with nothing known of its GPUs' memory. */
  PeakUsage withoutSpare(int cpus) {
    return new PeakUsage(
        conclusive,
        peak,
        evenPeak,
        total,
        cpus,
        nodes,
        gpusPerNode,
        0,
        gpuCapacity,
        gpuLoad,
        resident,
        crampedIn,
        doubted,
        counted);
  }
}
