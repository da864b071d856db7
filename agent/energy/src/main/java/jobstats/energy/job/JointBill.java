package jobstats.energy.job;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.carbon.WeightedIntensity;
import jobstats.energy.gpu.GuessedRating;

/** One bill for several: their energy by kind of device, and their mean intensity and mix. */
public final class JointBill {
  private final Map<String, Part> parts = new TreeMap<>();
  private final Set<String> missing = new TreeSet<>();
  private final Set<GuessedRating> guesses = new LinkedHashSet<>();
  private final WeightedIntensity intensity = new WeightedIntensity();
  private double kwh;
  private double grams;

  /** For the rows of one job. Its carbon is unknown if that of a row with energy is. */
  public static EnergyBill ofRows(List<EnergyBill> bills) {
    if (bills.size() == 1) {
      return bills.getFirst();
    }
    JointBill joint = new JointBill();
    bills.forEach(joint::add);
    EnergyBill sum = joint.bill();
    return bills.stream().allMatch(bill -> bill.grams().isPresent() || bill.kwh().isEmpty())
        ? sum
        : new EnergyBill(
            sum.energy(), sum.missing(), sum.guesses(), Optional.empty(), OptionalDouble.empty());
  }

  public void add(EnergyBill bill) {
    bill.energy().parts().forEach((name, part) -> parts.merge(name, part, Part::plus));
    missing.addAll(bill.missing());
    guesses.addAll(bill.guesses());
    kwh += bill.kwh().orElse(0);
    if (bill.grams().isPresent()) {
      grams += bill.grams().getAsDouble();
      // A job that drew nothing still has an intensity.
      intensity.add(bill.intensity().orElseThrow(), Math.max(1e-12, bill.kwh().orElse(0)));
    }
  }

  public EnergyBill bill() {
    double beforePue = parts.values().stream().mapToDouble(Part::kwh).sum();
    double pue = beforePue > 0 ? Math.rint(1e9 * kwh / beforePue) / 1e9 : 1;
    Optional<Intensity> mean = intensity.mean();
    return new EnergyBill(
        new JobEnergy(new TreeMap<>(parts), pue, Map.of(), List.of()),
        List.copyOf(missing),
        List.copyOf(guesses),
        mean,
        mean.isPresent() ? OptionalDouble.of(grams) : OptionalDouble.empty());
  }
}
