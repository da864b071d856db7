package jobstats.insight.assessment;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/**
 * How much was used of what was held and seen. What was not measured is empty, never 0.
 *
 * @param cpu the CPU time, of the time on all cores
 * @param memory the sum of the nodes' peaks
 * @param gpu the mean load
 * @param gpuMemory the sum of the GPUs' peaks
 */
public record Efficiency(
    Optional<Share> cpu, Optional<Share> memory, Optional<Share> gpu, Optional<Share> gpuMemory) {
  static final Efficiency UNKNOWN =
      new Efficiency(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  static Efficiency of(Summary summary) {
    Optional<Share> cpu = Optional.empty();
    Optional<Share> memory = Optional.empty();
    Optional<Share> load = Optional.empty();
    Optional<Share> gpuMemory = Optional.empty();
    for (Map.Entry<String, NodeUsage> node : summary.nodes().entrySet()) {
      cpu = Share.sum(cpu, cpuOf(summary, node.getKey(), node.getValue()));
      memory = Share.sum(memory, memoryOf(node.getValue()));
      for (GpuUsage gpu : node.getValue().gpus().values()) {
        load = Share.sum(load, loadOf(gpu));
        gpuMemory = Share.sum(gpuMemory, memoryOf(gpu));
      }
    }
    return new Efficiency(cpu, memory, load, gpuMemory);
  }

  public static Optional<Share> cpuOf(Summary summary, String name, NodeUsage node) {
    return Share.of(
        node.cpuSeconds(), OptionalDouble.of(node.cpus().orElse(0) * summary.countedSeconds(name)));
  }

  public static Optional<Share> memoryOf(NodeUsage node) {
    return Share.of(node.usedMemory(), node.totalMemory());
  }

  public static Optional<Share> loadOf(GpuUsage gpu) {
    return Share.of(gpu.utilization(), OptionalDouble.of(100));
  }

  public static Optional<Share> memoryOf(GpuUsage gpu) {
    return Share.of(gpu.usedMemory(), gpu.totalMemory());
  }
}
