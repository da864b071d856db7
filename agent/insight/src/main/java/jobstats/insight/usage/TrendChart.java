package jobstats.insight.usage;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.totals.Totals;

/** One resource's hours in each step of a period, as stacked bars in SVG. The page colours them. */
public record TrendChart(String title, Function<Totals, ResourceHours> resource) {
  private static final int WIDTH = 560;
  private static final int LEFT = 56;
  private static final int TOP = 10;
  private static final int BASE = 180;
  private static final int MOST_LABELS = 4;

  /** The classes of a bar's parts, from the bottom, with their words. */
  public static final List<Map.Entry<String, String>> PARTS =
      List.of(
          Map.entry("used", "used"),
          Map.entry("wasted", "wasted"),
          Map.entry("unseen", "not measured"));

  /** Those that have something to show. */
  public static List<TrendChart> of(Totals total) {
    return Stream.of(
            new TrendChart("Core-hours", Totals::cores), new TrendChart("GPU-hours", Totals::gpus))
        .filter(chart -> chart.resource.apply(total).held() > 0)
        .toList();
  }

  public String svg(List<UsageTally.Line> steps) {
    double most =
        steps.stream().mapToDouble(step -> resource.apply(step.sums()).held()).max().orElse(0);
    double tick = tick(most);
    double scale = (BASE - TOP) / (tick * Math.max(1, Math.ceil(most / tick)));
    StringBuilder svg =
        new StringBuilder(
            "<svg class=\"trend\" viewBox=\"0 0 %s %s\" role=\"img\" aria-label=\"%s over time\">"
                .formatted(WIDTH, BASE + 26, title));
    for (int i = 0; (i - 1) * tick < most; i++) {
      String y = Figures.fixed(BASE - i * tick * scale, 1);
      svg.append(
          "<path class=\"grid\" d=\"M%s %sH%s\"/><text x=\"%s\" y=\"%s\" dy=\"4\" text-anchor=\"end\">%s</text>"
              .formatted(LEFT, y, WIDTH, LEFT - 6, y, label(i * tick)));
    }
    double slot = Math.min(70, (double) (WIDTH - LEFT) / steps.size());
    int every = Math.ceilDiv(steps.size(), MOST_LABELS);
    for (int i = 0; i < steps.size(); i++) {
      double x = LEFT + i * slot;
      bar(svg, steps.get(i), x + slot * 0.1, slot * 0.8, scale);
      if (i % every == 0 && x + slot / 2 + 35 <= WIDTH) {
        svg.append(
            "<text x=\"%s\" y=\"%s\" text-anchor=\"middle\">%s</text>"
                .formatted(
                    Figures.fixed(x + slot / 2, 1), BASE + 20, steps.get(i).keys().getFirst()));
      }
    }
    return svg.append("</svg>").toString();
  }

  private void bar(StringBuilder svg, UsageTally.Line step, double x, double width, double scale) {
    ResourceHours hours = resource.apply(step.sums());
    double wasted = hours.idle().orElse(0);
    double seen = Math.min(hours.held(), hours.seen());
    double[] parts = {seen - wasted, wasted, hours.held() - seen};
    svg.append(
        "<g><title>%s: %s held, %s wasted</title>"
            .formatted(
                step.keys().getFirst(), Figures.amount(hours.held()), Figures.amount(wasted)));
    double y = BASE;
    for (int part = 0; part < parts.length; part++) {
      double height = Math.max(0, parts[part] * scale);
      y -= height;
      if (height >= 0.05) {
        svg.append(
            "<rect class=\"%s\" x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\"/>"
                .formatted(
                    PARTS.get(part).getKey(),
                    Figures.fixed(x, 1),
                    Figures.fixed(y, 1),
                    Figures.fixed(width, 1),
                    Figures.fixed(height, 1)));
      }
    }
    svg.append("</g>");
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
