package jobstats.web.upload;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.web.bundle.Bundle;
import jobstats.web.plot.Plot;
import jobstats.web.plot.Points;

/** Uploaded bundles, side by side. */
public record Comparison(List<Side> columns) {
  public static final int MOST_COLUMNS = 6;
  private static final int POINTS = 800;

  /** One of them. */
  public record Side(Upload upload, Bundle bundle) {}

  /** Power from each run's start: the parts of one bundle, or the totals of several. */
  public Optional<Plot> power() {
    List<Side> drawn =
        columns.stream()
            .filter(column -> column.bundle().periodSeconds() > 0 && length(column.bundle()) > 0)
            .toList();
    if (drawn.isEmpty()) {
      return Optional.empty();
    }
    double longest =
        drawn.stream().mapToDouble(column -> length(column.bundle())).max().orElseThrow();
    double step =
        Math.max(
            longest / POINTS,
            drawn.stream()
                .mapToDouble(column -> column.bundle().periodSeconds())
                .min()
                .orElseThrow());
    int size = (int) Math.round(longest / step);
    List<Plot.Line> lines = new ArrayList<>();
    for (Side column : drawn) {
      for (String part : columns.size() == 1 ? List.of("total", "cpu", "dram") : List.of("total")) {
        List<Double> watts = column.bundle().watts().getOrDefault(part, List.of());
        if (!watts.isEmpty()) {
          double perStep = step / column.bundle().periodSeconds();
          lines.add(
              new Plot.Line(
                  columns.size() == 1 ? part : column.upload().fileName(),
                  "peak",
                  new Points(size, i -> peak(watts, i * perStep, (i + 1) * perStep))));
        }
      }
    }
    return Optional.of(new Plot("power", "Power", "W", 0, step, OptionalDouble.empty(), lines));
  }

  private static double length(Bundle bundle) {
    double seconds =
        bundle.watts().getOrDefault("total", List.of()).size() * bundle.periodSeconds();
    return Double.isFinite(seconds) ? seconds : 0;
  }

  private static double peak(List<Double> watts, double from, double to) {
    return watts
        .subList((int) Math.min(watts.size(), from), (int) Math.min(watts.size(), Math.ceil(to)))
        .stream()
        .mapToDouble(Double::doubleValue)
        .filter(Double::isFinite)
        .max()
        .orElse(Double.NaN);
  }
}
