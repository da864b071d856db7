package jobstats.insight.carbon;

import java.util.Map;
import java.util.stream.Stream;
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
  public static Stream<Map.Entry<String, Double>> largestFirst(Map<String, Double> mix) {
    return mix.entrySet().stream()
        .filter(fuel -> fuel.getValue() >= 0.05)
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed());
  }

  public static Fields json(Map<String, Double> mix) {
    Fields fuels = Json.object();
    mix.forEach((fuel, percent) -> fuels.put(fuel, percent, 3));
    return fuels;
  }
}
