package jobstats.insight.usage;

import jobstats.core.series.Quantity;

/** What a timeline shows. */
public enum Resource {
  /** In busy cores. */
  CPU(Quantity.CPU_SECONDS),
  /** In bytes. */
  MEMORY(Quantity.MEMORY_USED),
  /** In percent. */
  GPU(Quantity.GPU_LOAD),
  /** In bytes. */
  GPU_MEMORY(Quantity.GPU_MEMORY_USED),
  /** In watts. */
  GPU_POWER(Quantity.GPU_POWER);

  private final Quantity quantity;

  Resource(Quantity quantity) {
    this.quantity = quantity;
  }

  /** The resource whose use, or whose capacity, {@code quantity} is. */
  static Resource of(Quantity quantity) {
    return switch (quantity) {
      case CPUS, CPU_SECONDS -> CPU;
      case MEMORY_LIMIT, MEMORY_USED -> MEMORY;
      case GPU_LOAD -> GPU;
      case GPU_MEMORY_USED, GPU_MEMORY_TOTAL -> GPU_MEMORY;
      case GPU_POWER -> GPU_POWER;
    };
  }

  boolean isUse(Quantity other) {
    return quantity == other;
  }
}
