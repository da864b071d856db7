package jobstats.core.summary;

import java.util.Map;
import java.util.OptionalDouble;

/**
 * What a job used on one node. Sizes are in bytes.
 *
 * @param gpus by minor number, or {@code card.slice} for a MIG slice or a partition
 */
public record NodeUsage(
    OptionalDouble totalMemory,
    OptionalDouble usedMemory,
    OptionalDouble cpuSeconds,
    OptionalDouble cpus,
    Map<String, GpuUsage> gpus,
    OtherMemory otherMemory) {
  public NodeUsage(
      OptionalDouble totalMemory,
      OptionalDouble usedMemory,
      OptionalDouble cpuSeconds,
      OptionalDouble cpus,
      Map<String, GpuUsage> gpus) {
    this(totalMemory, usedMemory, cpuSeconds, cpus, gpus, OtherMemory.NONE);
  }

  public NodeUsage withGpus(Map<String, GpuUsage> others) {
    return new NodeUsage(totalMemory, usedMemory, cpuSeconds, cpus, others, otherMemory);
  }
}
