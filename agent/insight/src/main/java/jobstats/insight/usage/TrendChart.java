package jobstats.insight.usage;

import gg.jte.generated.insight.JtetrendGenerated;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.table.Html;
import jobstats.insight.totals.Totals;

/** One resource's hours in each step of a period, as stacked bars in SVG. The page colours them. */
public record TrendChart(String title, Function<Totals, ResourceHours> resource) {
  public static final int WIDTH = 560;
  public static final int LEFT = 56;
  public static final int BASE = 180;
  private static final int TOP = 10;
  private static final int MOST_LABELS = 4;

  /** The classes of a bar's parts, from the bottom, with their words. */
  public static final List<Map.Entry<String, String>> PARTS =
      List.of(
          Map.entry("used", "used"),
          Map.entry("wasted", "wasted"),
          Map.entry("unseen", "not measured"));

  public record Layout(List<GridLine> gridLines, List<Bar> bars, double barWidth) {}

  public record GridLine(double y, String label) {}

  public record Bar(
      String step, ResourceHours hours, double middle, boolean labelled, List<Box> boxes) {}

  public record Box(String part, double y, double height) {}

  /** Those that have something to show. */
  public static List<TrendChart> of(Totals total) {
    return Stream.of(
            new TrendChart("Core-hours", Totals::cores), new TrendChart("GPU-hours", Totals::gpus))
        .filter(chart -> chart.resource.apply(total).held() > 0)
        .toList();
  }

  public String svg(List<UsageTally.Line> steps) {
    return Html.of(out -> JtetrendGenerated.render(out, null, title, layout(steps)));
  }

  public Layout layout(List<UsageTally.Line> steps) {
    double most =
        steps.stream().mapToDouble(step -> resource.apply(step.sums()).held()).max().orElse(0);
    double tick = tick(most);
    double scale = (BASE - TOP) / (tick * Math.max(1, Math.ceil(most / tick)));
    List<GridLine> gridLines = new ArrayList<>();
    for (int i = 0; (i - 1) * tick < most; i++) {
      gridLines.add(new GridLine(BASE - i * tick * scale, label(i * tick)));
    }
    double slot = Math.min(70, (double) (WIDTH - LEFT) / steps.size());
    int every = Math.ceilDiv(steps.size(), MOST_LABELS);
    List<Bar> bars = new ArrayList<>();
    for (UsageTally.Line step : steps) {
      ResourceHours hours = resource.apply(step.sums());
      double middle = LEFT + (bars.size() + 0.5) * slot;
      boolean labelled = bars.size() % every == 0 && middle + 35 <= WIDTH;
      bars.add(new Bar(step.keys().getFirst(), hours, middle, labelled, boxes(hours, scale)));
    }
    return new Layout(gridLines, bars, 0.8 * slot);
  }

  private static List<Box> boxes(ResourceHours hours, double scale) {
    double wasted = hours.idle().orElse(0);
    double seen = Math.min(hours.held(), hours.seen());
    double[] parts = {seen - wasted, wasted, hours.held() - seen};
    List<Box> boxes = new ArrayList<>();
    double y = BASE;
    for (int part = 0; part < parts.length; part++) {
      double height = Math.max(0, parts[part] * scale);
      y -= height;
      if (height >= 0.05) {
        boxes.add(new Box(PARTS.get(part).getKey(), y, height));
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

  private static String label(double hours) {
    return hours >= 1e6
        ? Figures.significant(hours / 1e6, 3) + "M"
        : hours >= 1e3 ? Figures.significant(hours / 1e3, 3) + "k" : Figures.significant(hours, 3);
  }
}
