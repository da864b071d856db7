package jobstats.energy.carbon;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A weighted mean of intensities. Its mix is known only if that of every part is. */
public final class WeightedIntensity {
  private final Map<String, double[]> fuels = new LinkedHashMap<>();
  private boolean mixKnown = true;
  private double grams;
  private double total;

  public void add(Intensity part, double weight) {
    if (weight > 0) {
      total += weight;
      grams += weight * part.gramsPerKwh();
      mixKnown &= !part.mix().isEmpty();
      part.mix()
          .forEach(
              (fuel, percent) ->
                  fuels.computeIfAbsent(fuel, _ -> new double[1])[0] += weight * percent);
    }
  }

  public Optional<Intensity> mean() {
    Map<String, Double> mix = new LinkedHashMap<>();
    if (mixKnown) {
      fuels.forEach((fuel, sum) -> mix.put(fuel, sum[0] / total));
    }
    return total > 0 ? Optional.of(new Intensity(grams / total, mix)) : Optional.empty();
  }
}
