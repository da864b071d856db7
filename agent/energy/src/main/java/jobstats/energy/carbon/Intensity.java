package jobstats.energy.carbon;

import java.util.List;
import java.util.Map;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/**
 * What a kilowatt-hour emitted.
 *
 * @param mix percent by fuel; empty if it is not known
 */
public record Intensity(double gramsPerKwh, Map<String, Double> mix) {
  public double grams(double kwh) {
    return kwh * gramsPerKwh;
  }

  /** The fuels of a mix that show at one decimal. */
  public static List<Map.Entry<String, Double>> largestFirst(Map<String, Double> mix) {
    return mix.entrySet().stream()
        .filter(fuel -> fuel.getValue() >= 0.05)
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .toList();
  }

  public static Fields json(Map<String, Double> mix) {
    Fields fuels = Json.object();
    mix.forEach((fuel, percent) -> fuels.put(fuel, percent, 3));
    return fuels;
  }
}
