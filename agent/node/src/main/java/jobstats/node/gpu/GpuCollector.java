package jobstats.node.gpu;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jobstats.core.series.Exact;
import jobstats.node.collect.Collector;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Stint;

/** The GPUs of one make, and what each job has used of those that it holds. */
public final class GpuCollector implements Collector {
  /** Cards are cut into slices, and drivers are loaded, while the node runs. */
  private static final long LIST_MILLIS = 15_000;

  private record Use(String job, long since, String gpu) {}

  private final Supplier<List<Gpu>> source;
  private final Holders holders;
  private final KernelFile file = new KernelFile();
  private final Map<Gpu, GpuReading> readings = new LinkedHashMap<>();
  private final Map<Use, Stint> live = new HashMap<>();
  private final List<Stint> ended = new ArrayList<>();
  private List<Gpu> gpus = List.of();
  private Map<Gpu, List<Holder>> held = Map.of();
  private long listedAt;

  public GpuCollector(Supplier<List<Gpu>> source, Holders holders) {
    this.source = source;
    this.holders = holders;
  }

  @Override
  public void sample(long nowMillis) {
    if (Math.abs(nowMillis - listedAt) > LIST_MILLIS) {
      gpus = source.get();
      listedAt = nowMillis;
    }
    held = gpus.isEmpty() ? Map.of() : holders.of(gpus, file, nowMillis);
    readings.clear();
    Set<Use> present = new HashSet<>();
    for (Gpu gpu : gpus) {
      GpuReading reading = gpu.read();
      readings.put(gpu, reading);
      for (Holder holder : held.getOrDefault(gpu, List.of())) {
        holder
            .live()
            .map(job -> new Use(job.id(), job.since(), gpu.key()))
            .filter(present::add)
            .ifPresent(
                use ->
                    book(
                        live.computeIfAbsent(
                            use, _ -> new Stint(use.job(), Optional.of(use.gpu()), nowMillis)),
                        reading,
                        nowMillis));
      }
    }
    for (Use use : List.copyOf(live.keySet())) {
      if (!present.contains(use)) {
        Stint stint = Objects.requireNonNull(live.remove(use));
        stint.end();
        ended.add(stint);
      }
    }
    ended.removeIf(stint -> stint.isSpent(nowMillis));
  }

  @Override
  public void write(Exposition out, long nowMillis) {
    if (out.wants(Exposition.Part.GPU)) {
      readings.forEach(
          (gpu, reading) -> gpu.write(out, reading, held.getOrDefault(gpu, List.of())));
    }
    if (out.wants(Exposition.Part.OWN)) {
      live.values().forEach(stint -> stint.write(out));
      ended.forEach(stint -> stint.write(out));
    }
  }

  /** A reading that failed is time that was not watched, and never idleness. */
  private static void book(Stint stint, GpuReading reading, long nowMillis) {
    boolean failed =
        Double.isNaN(reading.load())
            && (Double.isNaN(reading.usedBytes()) || stint.get(Exact.GPU_BUSY) >= 0);
    if (failed) {
      stint.skip(nowMillis);
      return;
    }
    double seconds = stint.step(nowMillis);
    stint.add(Exact.GPU_BUSY, reading.load() * seconds);
    stint.add(Exact.GPU_SM, reading.sm() * seconds);
    stint.add(Exact.GPU_TENSOR, reading.tensor() * seconds);
    stint.add(Exact.GPU_THROTTLED, reading.throttled() * seconds);
    stint.raise(Exact.MEMORY_PEAK, reading.usedBytes());
    stint.set(Exact.MEMORY_LIMIT, reading.totalBytes());
  }
}
