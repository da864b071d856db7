package jobstats.web.plot;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.series.Quantity;
import jobstats.insight.usage.Resource;

/** What one plot shows of each node or GPU. */
public enum PlotKind {
  CPU("CPU", "cores", Resource.CPU, Quantity.CPU_SECONDS, Optional.of(Quantity.CPUS)),
  MEMORY(
      "Memory", "bytes", Resource.MEMORY, Quantity.MEMORY_USED, Optional.of(Quantity.MEMORY_LIMIT)),
  GPU("GPU load", "%", Resource.GPU, Quantity.GPU_LOAD, Optional.empty()),
  GPU_MEMORY(
      "GPU memory",
      "bytes",
      Resource.GPU_MEMORY,
      Quantity.GPU_MEMORY_USED,
      Optional.of(Quantity.GPU_MEMORY_TOTAL)),
  GPU_POWER("GPU power", "W", Resource.GPU_POWER, Quantity.GPU_POWER, Optional.empty());

  final String title;
  final String unit;
  final Resource resource;
  final Quantity use;
  final Optional<Quantity> capacity;

  PlotKind(
      String title, String unit, Resource resource, Quantity use, Optional<Quantity> capacity) {
    this.title = title;
    this.unit = unit;
    this.resource = resource;
    this.use = use;
    this.capacity = capacity;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Of memory, only the peak matters. */
  boolean hasMean() {
    return !unit.equals("bytes");
  }

  Set<Quantity> quantities() {
    return Stream.concat(Stream.of(use), capacity.stream()).collect(Collectors.toSet());
  }
}
