package jobstats.insight.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * The {@code usage} section.
 *
 * @param rates oldest first; the last are the current ones
 * @param idleCoreWatts what a physical core draws while no job has it
 */
public record UsageConfig(String currency, List<Rates> rates, double idleCoreWatts) {
  /** Without prices, a GPU-hour weighs as much as so many core-hours. */
  private static final double USUAL_GPU_WEIGHT = 32;

  private static final int MOST_EARLIER_RATES = 200;

  /** A part of a period in which the rates do not change. */
  public record Span(UsagePeriod period, Rates rates) {}

  public static UsageConfig of(Config config) {
    Setting section =
        config
            .root()
            .get("usage")
            .withKeys("currency", "rates", "earlier_rates", "idle_core_watts");
    Setting earlier = section.get("earlier_rates");
    if (earlier.items().size() > MOST_EARLIER_RATES) {
      throw earlier.error("has more than " + MOST_EARLIER_RATES + " items.");
    }
    if (!earlier.items().isEmpty() && !section.get("rates").isSet()) {
      throw earlier.error("needs usage.rates, which hold from the last `until`.");
    }
    Map<Long, Rates> byEnd =
        new TreeMap<>(Map.of(Long.MAX_VALUE, Rates.current(section.get("rates"))));
    for (Setting item : earlier.items()) {
      Rates rates = Rates.earlier(item);
      if (byEnd.put(rates.until(), rates) != null) {
        throw item.get("until").error("is that of another item. Remove one.");
      }
    }
    return new UsageConfig(
        Printable.excerpt(section.get("currency").text("").strip(), 20),
        List.copyOf(byEnd.values()),
        section.get("idle_core_watts").number(1, 0, 1000));
  }

  public boolean hasRates() {
    return !rates.stream().allMatch(Rates::isEmpty);
  }

  public List<Column<Totals>> columns() {
    return Columns.ofUsage(hasRates(), currency);
  }

  /** The period, cut wherever the rates change. */
  public List<Span> spans(UsagePeriod period) {
    List<Span> spans = new ArrayList<>();
    long from = period.from();
    for (Rates own : rates) {
      long until = Math.min(own.until(), period.until());
      if (from < until) {
        spans.add(new Span(period.part(from, until), own));
        from = until;
      }
    }
    return spans;
  }

  /** Sentences on the rates that price the period. Empty if nothing has a price. */
  public Optional<String> pricing(UsagePeriod period) {
    List<Span> spans = spans(period);
    String changes =
        spans.stream()
            .skip(1)
            .map(span -> Figures.minute(span.period().from(), period.zone()))
            .collect(Collectors.joining(", "));
    return Optional.of(
            spans.stream()
                    .map(span -> span.rates().words(currency))
                    .collect(Collectors.joining(" "))
                + (changes.isEmpty()
                    ? ""
                    : " Each hour has the rates of its own time, which changed at "
                        + changes
                        + " ("
                        + period.zone().getId()
                        + ")."))
        .filter(_ -> hasRates());
  }

  /** The core-hours that a GPU-hour is worth, wherever waste is ranked. */
  public double gpuWeight() {
    return rates
        .getLast()
        .usual()
        .filter(rate -> rate.coreHour() > 0 && rate.gpuHour() > 0)
        .map(rate -> rate.gpuHour() / rate.coreHour())
        .orElse(USUAL_GPU_WEIGHT);
  }

  public double waste(Totals sums) {
    return waste(sums.get(Summand.WASTED_CORE_HOURS), sums.get(Summand.WASTED_GPU_HOURS));
  }

  /** Both together, in core-hours. */
  public double waste(double coreHours, double gpuHours) {
    return coreHours + gpuWeight() * gpuHours;
  }
}
