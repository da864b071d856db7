package jobstats.insight.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import jobstats.core.text.Figures;

/** Stacked bars, laid out for SVG. The page colours them. */
public record BarChart(List<GridLine> gridLines, List<Bar> bars, double slot) {
  public static final int WIDTH = 560;
  public static final int LEFT = 56;
  public static final int BASE = 180;
  public static final int TOP = 10;
  private static final int MOST_LABELS = 4;

  /**
   * What one bar shows.
   *
   * @param parts the class and the amount of each, from the bottom
   * @param limit where a line is drawn across it
   */
  record Step(
      String name, String tip, List<Map.Entry<String, Double>> parts, OptionalDouble limit) {
    double height() {
      return Math.max(limit.orElse(0), parts.stream().mapToDouble(Map.Entry::getValue).sum());
    }
  }

  public record GridLine(double y, String label) {}

  /** {@code cut} says that it goes on above the chart. */
  public record Bar(
      String name,
      String tip,
      double middle,
      boolean labelled,
      List<Box> boxes,
      OptionalDouble limitY,
      boolean cut) {}

  public record Box(String part, double y, double height) {}

  /** The axis reaches the highest bar, or else {@code ceiling}. */
  static BarChart of(List<Step> steps, double ceiling) {
    double most = Math.min(ceiling, steps.stream().mapToDouble(Step::height).max().orElse(0));
    double tick = tick(most);
    double top = tick * Math.max(1, Math.ceil(most / tick - 1e-9));
    double scale = (BASE - TOP) / top;
    List<GridLine> gridLines = new ArrayList<>();
    for (int i = 0; (i - 0.5) * tick < top; i++) {
      gridLines.add(new GridLine(BASE - i * tick * scale, label(i * tick)));
    }
    double slot = Math.min(70, (double) (WIDTH - LEFT) / steps.size());
    int every = Math.ceilDiv(steps.size(), MOST_LABELS);
    List<Bar> bars = new ArrayList<>();
    for (Step step : steps) {
      double middle = LEFT + (bars.size() + 0.5) * slot;
      bars.add(
          new Bar(
              step.name(),
              step.tip(),
              middle,
              bars.size() % every == 0 && middle + 35 <= WIDTH,
              boxes(step, scale),
              step.limit().stream().map(limit -> BASE - limit * scale).findAny(),
              step.height() > top * 1.001));
    }
    return new BarChart(gridLines, bars, slot);
  }

  public double barWidth() {
    return 0.8 * slot;
  }

  private static List<Box> boxes(Step step, double scale) {
    List<Box> boxes = new ArrayList<>();
    double y = BASE;
    for (Map.Entry<String, Double> part : step.parts()) {
      double height = Math.max(0, Math.min(y - TOP, part.getValue() * scale));
      y -= height;
      if (height >= 0.05) {
        boxes.add(new Box(part.getKey(), y, height));
      }
    }
    return boxes;
  }

  /** 1, 2 or 5 times a power of ten, of which at most five reach {@code most}. */
  private static double tick(double most) {
    double power = Math.pow(10, Math.floor(Math.log10(Math.max(1e-6, most) / 5)));
    return power
        * DoubleStream.of(1, 2, 5)
            .filter(factor -> 5 * factor * power >= most)
            .findFirst()
            .orElse(10);
  }

  private static String label(double amount) {
    return amount >= 1e6
        ? Figures.significant(amount / 1e6, 3) + "M"
        : amount >= 1e3
            ? Figures.significant(amount / 1e3, 3) + "k"
            : Figures.significant(amount, 3);
  }
}
