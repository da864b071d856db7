package jobstats.core.series;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What an exporter can measure, in cores, seconds, bytes, percent and watts. */
public enum Quantity {
  CPUS(1e6),
  CPU_SECONDS(Double.MAX_VALUE),
  /** A cgroup without a limit exports -1, or a number just under 2^63. */
  MEMORY_LIMIT(0x1p62),
  MEMORY_USED(Double.MAX_VALUE),
  GPU_LOAD(100.5),
  GPU_MEMORY_USED(0x1p62),
  GPU_MEMORY_TOTAL(0x1p62),
  GPU_POWER(1e5);

  /** What a summary is made of. */
  public static final Set<Quantity> SUMMARISED =
      Collections.unmodifiableSet(EnumSet.complementOf(EnumSet.of(GPU_POWER)));

  private final double most;

  Quantity(double most) {
    this.most = most;
  }

  /** Above this, a sample is a marker for "no value". */
  double most() {
    return most;
  }

  public boolean ofGpu() {
    return compareTo(GPU_LOAD) >= 0;
  }

  public boolean changes() {
    return this != CPUS && this != MEMORY_LIMIT && this != GPU_MEMORY_TOTAL;
  }

  /** Whether it is averaged, so that a second replica's samples would count twice. */
  boolean averaged() {
    return this == GPU_LOAD || this == GPU_POWER;
  }

  /** Its key in the configuration. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
