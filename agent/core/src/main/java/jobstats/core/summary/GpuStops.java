package jobstats.core.summary;

import java.util.List;
import java.util.OptionalLong;
import jobstats.core.job.Job;
import jobstats.core.series.Quantity;

/**
 * Finds the GPUs that stopped for good while another went on, as when one rank dies and the rest
 * wait for it.
 */
final class GpuStops {
  /** The load, in percent, from which a GPU is at work or spins. */
  static final int BUSY = 10;

  private static final long LEAST_MILLIS = 300_000;
  private static final int LEAST_PERIODS = 10;

  private final Job job;
  private final long leastMillis;

  /** The latest time from which some GPU was busy throughout the least time. */
  private final long lastStart;

  GpuStops(Job job, long periodMillis, List<DeviceReadings> gpus) {
    this.job = job;
    this.leastMillis = leastMillis(periodMillis);
    this.lastStart =
        gpus.stream()
                .flatMap(gpu -> gpu.load().stream())
                .mapToLong(Reduction::lastSpellEnd)
                .max()
                .orElse(0)
            - leastMillis;
  }

  /** GPUs that finish nearer to each other than this have finished together. */
  static long leastMillis(long periodMillis) {
    return Math.max(LEAST_MILLIS, LEAST_PERIODS * periodMillis);
  }

  /** The second of the job of its last sample over 1%. Empty also if a gap may hide later work. */
  OptionalLong of(DeviceReadings gpu) {
    long lastWork = gpu.lastAbove(Quantity.GPU_LOAD, 1).orElse(0);
    return gpu.load().stream()
        .filter(load -> !job.resized() && load.lastAbove(BUSY) > 0 && load.seen() >= Seen.ENOUGH)
        .filter(load -> lastWork <= Math.min(lastStart, load.lastTime() - leastMillis))
        .mapToLong(_ -> Math.max(0, lastWork / 1000 - job.start()))
        .findAny();
  }
}
