package jobstats.core.summary;

import java.util.List;
import java.util.OptionalLong;
import jobstats.core.job.Job;
import jobstats.core.series.Quantity;

/**
 * The second of a job, from its start, after which its cores or its GPUs did no more work. Each is
 * empty unless they had worked, and were then seen to rest for long.
 */
public record IdleEnd(OptionalLong cpu, OptionalLong gpu) {
  public static final IdleEnd NONE = new IdleEnd(OptionalLong.empty(), OptionalLong.empty());

  /** A shorter rest is how many programs end. */
  public static final long LEAST_SECONDS = 600;

  private static final int LEAST_PERIODS = 10;
  private static final double LEAST_SHARE = 0.1;

  /** Of a job whose data is complete. */
  static IdleEnd of(
      Job job, long periodMillis, List<DeviceReadings> nodes, List<DeviceReadings> gpus) {
    double rest =
        Math.max(
            Math.max(LEAST_SECONDS, LEAST_PERIODS * periodMillis / 1000.0),
            LEAST_SHARE * (double) job.runSeconds());
    // A suspension may have lain at the end.
    double latest = (double) job.runSeconds() - rest;
    return job.resized()
        ? NONE
        : new IdleEnd(
            last(job, nodes, Quantity.CPU_SECONDS, latest),
            last(job, gpus, Quantity.GPU_LOAD, latest));
  }

  private static OptionalLong last(
      Job job, List<DeviceReadings> devices, Quantity work, double latest) {
    long last = 0;
    for (DeviceReadings device : devices) {
      last = Math.max(last, device.lastActive(work).orElse(Long.MAX_VALUE));
    }
    long second = last / 1000 - job.start();
    return devices.stream().anyMatch(device -> device.worked(work)) && (double) second <= latest
        ? OptionalLong.of(Math.max(0, second))
        : OptionalLong.empty();
  }
}
