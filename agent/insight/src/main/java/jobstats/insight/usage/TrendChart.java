package jobstats.insight.usage;

import gg.jte.generated.insight.JtetrendGenerated;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.ResourceHours;
import jobstats.insight.table.Html;
import jobstats.insight.totals.Totals;

/** One resource's hours in each step of a period, as stacked bars in SVG. The page colours them. */
public record TrendChart(String title, Function<Totals, ResourceHours> resource) {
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
    return Html.of(out -> JtetrendGenerated.render(out, null, title, layout(steps)));
  }

  public BarChart layout(List<UsageTally.Line> steps) {
    return BarChart.of(steps.stream().map(this::step).toList(), Double.MAX_VALUE);
  }

  private BarChart.Step step(UsageTally.Line line) {
    ResourceHours hours = resource.apply(line.sums());
    double wasted = hours.idle().orElse(0);
    double seen = Math.min(hours.held(), hours.seen());
    double[] parts = {seen - wasted, wasted, hours.held() - seen};
    return new BarChart.Step(
        line.keys().getFirst(),
        Figures.amount(hours.held()) + " held, " + Figures.amount(wasted) + " wasted",
        IntStream.range(0, parts.length)
            .mapToObj(part -> Map.entry(PARTS.get(part).getKey(), parts[part]))
            .toList(),
        OptionalDouble.empty());
  }
}
