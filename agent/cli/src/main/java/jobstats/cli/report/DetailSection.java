package jobstats.cli.report;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Share;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Grade;
import jobstats.insight.diagnosis.JobGpu;

/** The figures of each node and GPU. */
final class DetailSection {
  private static final int LONG_NAME = 20;

  private DetailSection() {}

  static void write(Page page, Diagnosis diagnosis) {
    Assessment job = diagnosis.job();
    page.heading("Detailed Utilization");
    if (job.summary().isEmpty()) {
      counted(page, diagnosis);
      return;
    }
    nodes(page, diagnosis, job.summary().get());
    if (job.usesGpu()) {
      gpus(page, diagnosis, job.summary().get());
    }
  }

  private static void nodes(Page page, Diagnosis diagnosis, Summary summary) {
    Breakdown cpu = new Breakdown(page, "node", DetailSection::times, diagnosis.cpuGrade());
    Breakdown memory = new Breakdown(page, "node", DetailSection::sizes, Grade.NONE);
    for (Map.Entry<String, NodeUsage> entry : inOrder(summary.nodes()).entrySet()) {
      String name = entry.getKey();
      NodeUsage node = entry.getValue();
      cpu.add(shown(name), Efficiency.cpuOf(summary, name, node), diagnosis.isUnused(name, node));
      memory.add(shown(name), Efficiency.memoryOf(node), false);
    }
    for (String name : missing(diagnosis.job().job(), summary)) {
      cpu.add(name, Optional.empty(), false);
      memory.add(name, Optional.empty(), false);
    }
    cpu.write("CPU utilization per node (CPU time used, of the time seen on all its cores)");
    page.line("");
    memory.write("CPU memory usage per node (peak, of what was allocated)");
  }

  private static void gpus(Page page, Diagnosis diagnosis, Summary summary) {
    Breakdown load = new Breakdown(page, "GPU", _ -> "", diagnosis.gpuGrade());
    Breakdown memory = new Breakdown(page, "GPU", DetailSection::sizes, Grade.NONE);
    for (Map.Entry<String, NodeUsage> node : inOrder(summary.nodes()).entrySet()) {
      for (Map.Entry<String, GpuUsage> gpu : inOrder(node.getValue().gpus()).entrySet()) {
        String name = shown(node.getKey()) + " (GPU " + gpu.getKey() + ")";
        load.add(name, Efficiency.loadOf(gpu.getValue()), diagnosis.isUnused(gpu.getValue()));
        memory.add(name, Efficiency.memoryOf(gpu.getValue()), false);
      }
    }
    page.line("");
    load.write("GPU utilization per node (mean over the run time)");
    page.line("");
    memory.write("GPU memory usage per node (peak, of what the GPU has)");
  }

  private static void counted(Page page, Diagnosis diagnosis) {
    Efficiency efficiency = diagnosis.job().efficiency();
    Breakdown cpu = new Breakdown(page, "job", DetailSection::times, diagnosis.cpuGrade());
    cpu.add("All steps", efficiency.cpu(), false);
    cpu.write("CPU utilization (Slurm's TotalCPU, of the time on all cores)");
    page.line("");
    Breakdown memory = new Breakdown(page, "job", DetailSection::sizes, Grade.NONE);
    memory.add("All tasks", efficiency.memory(), false);
    memory.write("CPU memory usage (Slurm's TRESUsageInTot, of what was allocated)");
  }

  /** The job's nodes that the summary lacks, if the two name their nodes alike. */
  private static List<String> missing(Job job, Summary summary) {
    int lacking = job.allocation().nodes() - summary.nodes().size();
    if (lacking <= 0) {
      return List.of();
    }
    Set<String> seen =
        summary.nodes().keySet().stream().map(HostList::shortName).collect(Collectors.toSet());
    List<String> names =
        job.nodes().stream().filter(name -> !seen.contains(HostList.shortName(name))).toList();
    return names.size() == lacking ? names : List.of();
  }

  /** A long name loses its domain, which all nodes share. */
  private static String shown(String node) {
    return node.length() > LONG_NAME ? HostList.shortName(node) : node;
  }

  private static <T> Map<String, T> inOrder(Map<String, T> byName) {
    Map<String, T> sorted = new TreeMap<>(JobGpu.NAME_ORDER);
    sorted.putAll(byName);
    return sorted;
  }

  private static String times(Share share) {
    return Figures.duration(Math.round(share.used()))
        + " of "
        + Figures.duration(Math.round(share.available()));
  }

  private static String sizes(Share share) {
    return Figures.size(share.used()) + " of " + Figures.size(share.available());
  }
}
