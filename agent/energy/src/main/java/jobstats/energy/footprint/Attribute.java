package jobstats.energy.footprint;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The calculated attributes of e-footprint's GPU job, under its own names. */
public enum Attribute {
  HOURLY_OCCURRENCES_PER_USAGE_PATTERN(
      "jobs started", "sum over steps of calls * starts[t - whole hours spent in earlier steps]"),
  HOURLY_AVG_OCCURRENCES_PER_USAGE_PATTERN("jobs at once", "spread(occurrences, request_duration)"),
  HOURLY_DATA_TRANSFERRED_PER_USAGE_PATTERN(
      "kB", "average occurrences * data_transferred / request_duration"),
  HOURLY_DATA_STORED_PER_USAGE_PATTERN(
      "kB", "average occurrences * data_stored / request_duration"),
  HOURLY_AVG_OCCURRENCES_ACROSS_USAGE_PATTERNS(
      "jobs at once", "sum over patterns of spread(occurrences, request_duration)"),
  HOURLY_DATA_TRANSFERRED_ACROSS_USAGE_PATTERNS(
      "kB", "sum over patterns of average occurrences * data_transferred / request_duration"),
  HOURLY_DATA_STORED_ACROSS_USAGE_PATTERNS(
      "kB", "sum over patterns of average occurrences * data_stored / request_duration"),
  FABRICATION_IMPACT_REPARTITION_WEIGHTS(
      "journeys at once", "sum over patterns of calls * spread(starts, journey's duration)"),
  FABRICATION_IMPACT_REPARTITION_WEIGHT_SUM(
      "journeys at once",
      "sum over steps and patterns of calls * spread(starts, journey's duration)"),
  FABRICATION_IMPACT_REPARTITION(
      "share",
      "a step's fabrication weight / the sum of those weights; none in an hour without weight"),
  USAGE_IMPACT_REPARTITION_WEIGHTS(
      "journeys at once * g/kWh",
      "sum over patterns of calls * spread(starts, journey's duration) * carbon_intensity"),
  USAGE_IMPACT_REPARTITION_WEIGHT_SUM(
      "journeys at once * g/kWh",
      "sum over steps and patterns of calls * spread(starts, journey's duration) *"
          + " carbon_intensity"),
  USAGE_IMPACT_REPARTITION(
      "share", "a step's usage weight / the sum of those weights; none in an hour without weight");

  /** The name of the one series of an attribute that is not by pattern or step. */
  public static final String WHOLE = "";

  private final String unit;
  private final String formula;

  Attribute(String unit, String formula) {
    this.unit = unit;
    this.formula = formula;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String unit() {
    return unit;
  }

  public String formula() {
    return formula;
  }

  /** Its series by pattern or step, or the one under {@link #WHOLE}. */
  public Map<String, Supplier<double[]>> series(Calculation c) {
    double transferred = c.model().job().transferredBytes();
    double stored = c.model().job().storedBytes();
    return switch (this) {
      case HOURLY_OCCURRENCES_PER_USAGE_PATTERN -> byPattern(c, c::occurrences);
      case HOURLY_AVG_OCCURRENCES_PER_USAGE_PATTERN -> byPattern(c, c::average);
      case HOURLY_DATA_TRANSFERRED_PER_USAGE_PATTERN ->
          byPattern(c, p -> c.kilobytes(c.average(p), transferred));
      case HOURLY_DATA_STORED_PER_USAGE_PATTERN ->
          byPattern(c, p -> c.kilobytes(c.average(p), stored));
      case HOURLY_AVG_OCCURRENCES_ACROSS_USAGE_PATTERNS -> Map.of(WHOLE, c::average);
      case HOURLY_DATA_TRANSFERRED_ACROSS_USAGE_PATTERNS ->
          Map.of(WHOLE, () -> c.kilobytes(c.average(), transferred));
      case HOURLY_DATA_STORED_ACROSS_USAGE_PATTERNS ->
          Map.of(WHOLE, () -> c.kilobytes(c.average(), stored));
      case FABRICATION_IMPACT_REPARTITION_WEIGHTS -> c.weights(Calculation.Weight.FABRICATION);
      case FABRICATION_IMPACT_REPARTITION_WEIGHT_SUM ->
          Map.of(WHOLE, () -> c.weightSum(Calculation.Weight.FABRICATION));
      case FABRICATION_IMPACT_REPARTITION -> shares(c, Calculation.Weight.FABRICATION);
      case USAGE_IMPACT_REPARTITION_WEIGHTS -> c.weights(Calculation.Weight.USAGE);
      case USAGE_IMPACT_REPARTITION_WEIGHT_SUM ->
          Map.of(WHOLE, () -> c.weightSum(Calculation.Weight.USAGE));
      case USAGE_IMPACT_REPARTITION -> shares(c, Calculation.Weight.USAGE);
    };
  }

  private static Map<String, Supplier<double[]>> byPattern(
      Calculation c, Function<Model.UsagePattern, double[]> series) {
    Map<String, Supplier<double[]>> byName = new LinkedHashMap<>();
    c.model()
        .patterns()
        .forEach(pattern -> byName.put(pattern.name(), () -> series.apply(pattern)));
    return byName;
  }

  private static Map<String, Supplier<double[]>> shares(Calculation c, Calculation.Weight weight) {
    double[] sum = c.weightSum(weight);
    Map<String, Supplier<double[]>> byName = c.weights(weight);
    byName.replaceAll((_, weights) -> () -> HourlySeries.shares(weights.get(), sum));
    return byName;
  }
}
