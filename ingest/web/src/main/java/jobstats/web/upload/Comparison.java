package jobstats.web.upload;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.DoubleStream;
import jobstats.web.bundle.Bundle;
import jobstats.web.plot.Plot;
import jobstats.web.plot.Points;

/** Uploaded bundles, side by side. */
public record Comparison(List<Side> columns) {
  public static final int MOST_COLUMNS = 6;
  private static final int POINTS = 800;
  private static final String TOTAL = "Total";

  /** One of them. */
  public record Side(Upload upload, Bundle bundle) {}

  /** Its file's name, with its place if another has the same. */
  public String name(Side side) {
    String name = side.upload().fileName();
    return columns.stream().filter(other -> other.upload().fileName().equals(name)).count() > 1
        ? name + " (" + (columns.indexOf(side) + 1) + ")"
        : name;
  }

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
    if (drawn.stream().anyMatch(column -> step > column.bundle().periodSeconds())) {
      lines.add(
          new Plot.Line(
              "peak",
              "envelope",
              new Points(
                  size,
                  i ->
                      drawn.stream()
                          .flatMapToDouble(column -> within(column.bundle(), TOTAL, i, step))
                          .max()
                          .orElse(Double.NaN))));
    }
    for (Side column : drawn) {
      Set<String> parts =
          new LinkedHashSet<>(
              columns.size() == 1 ? column.bundle().watts().keySet() : Set.of(TOTAL));
      // A total of one part would only hide it.
      if (parts.size() == 2) {
        parts.removeIf(
            part ->
                part.equals(TOTAL)
                    && column.bundle().watts().values().stream().distinct().count() == 1);
      }
      for (String part : parts) {
        lines.add(
            new Plot.Line(
                columns.size() == 1 ? part : name(column),
                "mean",
                new Points(
                    size,
                    i -> within(column.bundle(), part, i, step).average().orElse(Double.NaN))));
      }
    }
    return Optional.of(new Plot("power", "Power", "W", 0, step, OptionalDouble.empty(), lines));
  }

  private static double length(Bundle bundle) {
    double seconds = bundle.watts().getOrDefault(TOTAL, List.of()).size() * bundle.periodSeconds();
    return Double.isFinite(seconds) ? seconds : 0;
  }

  /** The samples of one step, each in just one; or the one that the step lies in. */
  private static DoubleStream within(Bundle bundle, String part, int index, double step) {
    List<Double> watts = bundle.watts().getOrDefault(part, List.of());
    double perStep = step / bundle.periodSeconds();
    int from = (int) Math.min(watts.size(), index * perStep + 1e-6);
    int to = (int) Math.min(watts.size(), Math.max(from + 1.0, (index + 1) * perStep + 1e-6));
    return watts.subList(from, to).stream()
        .mapToDouble(Double::doubleValue)
        .filter(Double::isFinite);
  }
}
