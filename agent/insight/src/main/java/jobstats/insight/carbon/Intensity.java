package jobstats.insight.carbon;

import java.util.Map;

/**
 * What a kilowatt-hour emitted.
 *
 * @param mix percent by fuel; empty if it is not known
 */
public record Intensity(double gramsPerKwh, Map<String, Double> mix) {
  public double grams(double kwh) {
    return kwh * gramsPerKwh;
  }
}
