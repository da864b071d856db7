package jobstats.insight.timeline;

import java.util.Optional;
import jobstats.core.series.Quantity;
import org.jspecify.annotations.Nullable;

/** What a timeline shows: in busy cores, bytes, percent, bytes and watts. */
public enum Resource {
  CPU(Quantity.CPU_SECONDS, Quantity.CPUS),
  MEMORY(Quantity.MEMORY_USED, Quantity.MEMORY_LIMIT),
  GPU(Quantity.GPU_LOAD, null),
  GPU_MEMORY(Quantity.GPU_MEMORY_USED, Quantity.GPU_MEMORY_TOTAL),
  GPU_POWER(Quantity.GPU_POWER, null);

  private final Quantity use;
  private final @Nullable Quantity capacity;

  Resource(Quantity use, @Nullable Quantity capacity) {
    this.use = use;
    this.capacity = capacity;
  }

  public Quantity use() {
    return use;
  }

  public Optional<Quantity> capacity() {
    return Optional.ofNullable(capacity);
  }

  /** Of memory, only the peak matters. */
  public boolean hasMean() {
    return use.reducer() != Quantity.Reducer.PEAK;
  }
}
