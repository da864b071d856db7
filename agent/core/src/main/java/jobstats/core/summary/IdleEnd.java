package jobstats.core.summary;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.job.Job;
import jobstats.core.series.Quantity;

/**
 * When a job's cores and GPUs stopped working for good, in seconds from its start. Each is empty
 * unless they had worked, and then rested for long.
 *
 * @param cpu after it, no node kept more than 0.05 cores busy
 * @param gpu after it, no GPU was over 1%
 * @param gpuTail given if the GPUs did not simply stay at 0% from {@code gpu} on
 */
public record IdleEnd(OptionalLong cpu, OptionalLong gpu, Optional<GpuTail> gpuTail) {
  public static final IdleEnd NONE =
      new IdleEnd(OptionalLong.empty(), OptionalLong.empty(), Optional.empty());

  /** A shorter rest is how many programs end. */
  public static final long LEAST_SECONDS = 600;

  /** A higher load at the end is taken for work, and is not stored. */
  static final int MAX_TAIL_LOAD = 10;

  private static final int LEAST_PERIODS = 10;
  private static final double LEAST_SHARE = 0.1;

  /** From the second {@code after} on, no GPU was over {@code load} percent. */
  public record GpuTail(int load, long after) {}

  /** The second after which no GPU was over {@code idleLoad} percent. */
  public OptionalLong gpuAt(double idleLoad) {
    if (gpuTail.isEmpty() || (gpu.isPresent() && idleLoad >= 1)) {
      return gpu;
    }
    return gpuTail.get().load() <= idleLoad
        ? OptionalLong.of(gpuTail.get().after())
        : OptionalLong.empty();
  }

  /** Of a job whose data is complete. */
  static IdleEnd of(
      Job job, long periodMillis, List<DeviceReadings> nodes, List<DeviceReadings> gpus) {
    if (job.resized()) {
      return NONE;
    }
    double rest =
        Math.max(
            Math.max(LEAST_SECONDS, LEAST_PERIODS * periodMillis / 1000.0),
            LEAST_SHARE * (double) job.runSeconds());
    // A suspension may have lain at the end.
    double latest = (double) job.runSeconds() - rest;
    OptionalLong gpu = end(job, gpus, Quantity.GPU_LOAD, 1, latest);
    Optional<GpuTail> tail = Optional.empty();
    for (int load = 0; load <= MAX_TAIL_LOAD && tail.isEmpty(); load++) {
      OptionalLong after = end(job, gpus, Quantity.GPU_LOAD, load, latest);
      tail = after.isPresent() ? Optional.of(new GpuTail(load, after.getAsLong())) : tail;
    }
    return new IdleEnd(
        end(job, nodes, Quantity.CPU_SECONDS, 1, latest),
        gpu,
        tail.filter(found -> !found.equals(new GpuTail(0, gpu.orElse(-1)))));
  }

  /**
   * When the last device fell to {@code level} for good. One must have been over twice that, as a
   * steady job near the line crosses it by its samples' jitter.
   */
  private static OptionalLong end(
      Job job, List<DeviceReadings> devices, Quantity work, int level, double latest) {
    long last = 0;
    boolean worked = false;
    for (DeviceReadings device : devices) {
      last = Math.max(last, device.lastAbove(work, level).orElse(Long.MAX_VALUE));
      worked |= device.lastAbove(work, 2 * Math.max(1, level)).orElse(0) > 0;
    }
    long second = last / 1000 - job.start();
    return worked && (double) second <= latest
        ? OptionalLong.of(Math.max(0, second))
        : OptionalLong.empty();
  }
}
