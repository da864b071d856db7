package jobstats.core.summary;

import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import jobstats.core.series.Quantity;
import jobstats.core.series.Track;

/** The running figures of one node or one GPU, from one exporter. */
final class Device {
  private final Map<Quantity, Running> figures = new EnumMap<>(Quantity.class);

  void add(Track track) {
    figures
        .computeIfAbsent(track.quantity(), _ -> new Running(track.job().start() * 1000))
        .add(track.samples());
  }

  OptionalDouble figure(Quantity quantity, ToDoubleFunction<Running> which) {
    Running running = figures.get(quantity);
    return running == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(which.applyAsDouble(running));
  }

  /** The time of the last sample of what changes; of anything if there are only constants. */
  long lastTime() {
    return changing()
        .mapToLong(Running::lastTime)
        .min()
        .orElseGet(() -> figures.values().stream().mapToLong(Running::lastTime).max().orElse(0));
  }

  long longestGap() {
    return changing().mapToLong(Running::longestGap).max().orElse(Long.MAX_VALUE);
  }

  private Stream<Running> changing() {
    return figures.entrySet().stream().filter(e -> e.getKey().changes()).map(Map.Entry::getValue);
  }
}
