package jobstats.core.summary;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * What a job used of one GPU. Sizes are in bytes.
 *
 * @param utilization the mean load in percent
 * @param stoppedAfter the second of the job after which it did no more work, while others went on
 * @param details by the names of {@code prometheus.gpu_metrics}, in the units of their series
 */
public record GpuUsage(
    OptionalDouble totalMemory,
    OptionalDouble usedMemory,
    OptionalDouble utilization,
    OptionalLong stoppedAfter,
    GpuFaults faults,
    Map<String, Double> details) {
  public GpuUsage(
      OptionalDouble totalMemory, OptionalDouble usedMemory, OptionalDouble utilization) {
    this(totalMemory, usedMemory, utilization, OptionalLong.empty(), GpuFaults.NONE, Map.of());
  }
}
