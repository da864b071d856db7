package jobstats.insight.usage;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.fault.Printable;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/**
 * The {@code usage} section.
 *
 * @param byPartition in lower case
 * @param idleCoreWatts what a physical core draws while no job has it
 */
public record UsageConfig(
    String currency, Optional<Rate> usual, Map<String, Rate> byPartition, double idleCoreWatts) {
  /** Without prices, a GPU-hour weighs as much as so many core-hours. */
  private static final double USUAL_GPU_WEIGHT = 32;

  /** The price of an hour that is held. */
  public record Rate(double coreHour, double gpuHour) {
    double costOf(Totals sums) {
      return coreHour * sums.get(Summand.CORE_HOURS) + gpuHour * sums.get(Summand.GPU_HOURS);
    }
  }

  public static UsageConfig of(Config config) {
    Setting section = config.root().get("usage").withKeys("currency", "rates", "idle_core_watts");
    Map<String, Rate> rates = new HashMap<>();
    section
        .get("rates")
        .entries()
        .forEach(
            (partition, rate) -> {
              rate.withKeys("core_hour", "gpu_hour");
              Rate own =
                  new Rate(
                      rate.get("core_hour").number(0, 0, 1e9),
                      rate.get("gpu_hour").number(0, 0, 1e9));
              if (rates.put(partition.strip().toLowerCase(Locale.ROOT), own) != null) {
                throw rate.error("is set twice. Remove one.");
              }
            });
    Optional<Rate> usual = Optional.ofNullable(rates.remove("default"));
    return new UsageConfig(
        Printable.excerpt(section.get("currency").text("").strip(), 20),
        usual,
        rates,
        section.get("idle_core_watts").number(1, 0, 1000));
  }

  public boolean hasRates() {
    return usual.isPresent() || !byPartition.isEmpty();
  }

  public List<Column<Totals>> columns() {
    return Columns.ofUsage(hasRates(), currency);
  }

  Rate rateOf(String partition) {
    Rate own = byPartition.isEmpty() ? null : byPartition.get(partition.toLowerCase(Locale.ROOT));
    return own != null ? own : usual.orElse(new Rate(0, 0));
  }

  /** The core-hours that a GPU-hour is worth, wherever waste is ranked. */
  public double gpuWeight() {
    return usual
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
