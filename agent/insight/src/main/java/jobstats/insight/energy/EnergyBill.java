package jobstats.insight.energy;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import jobstats.core.config.Decimal;
import jobstats.core.job.Job;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.carbon.Intensity;
import jobstats.insight.usage.Figures;

/** A job's energy, and the grid's intensity while it ran, if that is known. */
public record EnergyBill(Job job, JobEnergy energy, Optional<Intensity> intensity) {
  /** With PUE. */
  public OptionalDouble kwh() {
    return energy.kwh();
  }

  /** In grams of CO2 equivalent. */
  public OptionalDouble grams() {
    OptionalDouble kwh = kwh();
    return kwh.isPresent() && intensity.isPresent()
        ? OptionalDouble.of(intensity.get().grams(kwh.getAsDouble()))
        : OptionalDouble.empty();
  }

  /** Percent by fuel; empty if it is not known. */
  public Map<String, Double> mix() {
    return intensity.map(Intensity::mix).orElse(Map.of());
  }

  /** As {@code jobstats energy -j} prints it. What is unknown is null. */
  public Json.Obj json() {
    Fields parts = Json.object();
    energy
        .parts()
        .forEach(
            (name, part) ->
                parts.put(
                    name, Json.object().put("kwh", part.kwh(), 9).put("basis", part.basis())));
    energy
        .missing(job)
        .forEach(
            name ->
                parts.put(name, Json.object().put("kwh", Json.Word.NULL).put("basis", "unknown")));
    Fields fuels = Json.object();
    mix().forEach((fuel, percent) -> fuels.put(fuel, percent, 3));
    return Json.object()
        .put("job_id", job.label())
        .put("cluster", job.cluster())
        .put("seconds", job.seconds())
        .put("energy_kwh", orNull(kwh(), 9))
        .put("basis", energy.basis())
        .put("pue", energy.pue(), 4)
        .put("parts", parts)
        .put("gpu_mean_power_w", EnergyJson.gpuWatts(energy))
        .put("emissions_g", orNull(grams(), 6))
        .put(
            "intensity_g_per_kwh",
            intensity.map(known -> Json.of(known.gramsPerKwh(), 3)).orElse(Json.Word.NULL))
        .put("generation_mix", mix().isEmpty() ? Json.Word.NULL : fuels.build())
        .build();
  }

  /** Such as {@code 360 Wh (estimated)}. */
  public String energyText() {
    if (kwh().isEmpty()) {
      return "unknown";
    }
    return kwhText(kwh().getAsDouble())
        + " ("
        + energy.basis()
        + energy.missing(job).stream()
            .map(name -> ", without " + name.toUpperCase(Locale.ROOT))
            .collect(Collectors.joining())
        + (energy.pue() == 1 ? "" : ", with PUE " + Decimal.plain(energy.pue()))
        + ")";
  }

  /** Such as {@code 72 g CO2e at 200 g/kWh}. */
  public String carbonText() {
    return grams().isEmpty()
        ? "unknown"
        : gramsText(grams().getAsDouble())
            + " CO2e at "
            + Figures.brief(intensity.orElseThrow().gramsPerKwh())
            + " g/kWh";
  }

  /** Three digits, in Wh, kWh or MWh. */
  public static String kwhText(double kwh) {
    return inUnits(kwh * 1000, List.of("Wh", "kWh", "MWh"));
  }

  /** Three digits, in g, kg or t. */
  public static String gramsText(double grams) {
    return inUnits(grams, List.of("g", "kg", "t"));
  }

  private static String inUnits(double amount, List<String> units) {
    if (amount > 0 && amount < 0.001) {
      return "under 0.001 " + units.getFirst();
    }
    BigDecimal value = new BigDecimal(amount, new MathContext(3));
    int unit = 0;
    for (; value.doubleValue() >= 1000 && unit < units.size() - 1; unit++) {
      value = value.movePointLeft(3);
    }
    return value.stripTrailingZeros().toPlainString() + " " + units.get(unit);
  }

  private static Json orNull(OptionalDouble value, int decimals) {
    return value.isPresent() ? Json.of(value.getAsDouble(), decimals) : Json.Word.NULL;
  }
}
