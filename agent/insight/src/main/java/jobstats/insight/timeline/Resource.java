package jobstats.insight.timeline;

import java.util.Locale;
import java.util.Optional;
import jobstats.core.series.Quantity;
import org.jspecify.annotations.Nullable;

/** What a timeline shows of each node or GPU. */
public enum Resource {
  CPU("CPU", "cores", Quantity.CPU_SECONDS, Quantity.CPUS),
  MEMORY("Memory", "bytes", Quantity.MEMORY_USED, Quantity.MEMORY_LIMIT),
  GPU("GPU load", "%", Quantity.GPU_LOAD, null),
  GPU_MEMORY("GPU memory", "bytes", Quantity.GPU_MEMORY_USED, Quantity.GPU_MEMORY_TOTAL),
  GPU_POWER("GPU power", "W", Quantity.GPU_POWER, null);

  public final String title;
  public final String unit;

  private final Quantity use;
  private final @Nullable Quantity capacity;

  Resource(String title, String unit, Quantity use, @Nullable Quantity capacity) {
    this.title = title;
    this.unit = unit;
    this.use = use;
    this.capacity = capacity;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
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
