package jobstats.energy.job;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import jobstats.energy.carbon.Blend;
import jobstats.energy.carbon.Intensity;

/** The sum of some bills, each over only those that know it. */
public final class EnergyTotals {
  private final Map<String, Part> parts = new TreeMap<>();
  private final Set<String> missing = new TreeSet<>();
  private final Blend intensity = new Blend();
  private double kwh;
  private double kwhWithCarbon;
  private double grams;
  private long withEnergy;
  private long withCarbon;

  /** The sum of the bills of one job's rows. */
  public static EnergyBill sum(List<EnergyBill> bills) {
    if (bills.size() == 1) {
      return bills.getFirst();
    }
    EnergyTotals totals = new EnergyTotals();
    bills.forEach(totals::add);
    EnergyBill sum = totals.bill();
    return totals.withCarbon == totals.withEnergy
        ? sum
        : new EnergyBill(sum.energy(), sum.missing(), Optional.empty(), OptionalDouble.empty());
  }

  public void add(EnergyBill bill) {
    add(
        bill,
        bill.kwh().isPresent() ? 1 : 0,
        bill.grams().isPresent() ? 1 : 0,
        bill.kwh().orElse(0));
  }

  public void merge(EnergyTotals other) {
    add(other.bill(), other.withEnergy, other.withCarbon, other.kwhWithCarbon);
  }

  /** How many of the bills have any energy. */
  public long withEnergy() {
    return withEnergy;
  }

  public long withCarbon() {
    return withCarbon;
  }

  public EnergyBill bill() {
    double beforePue = parts.values().stream().mapToDouble(Part::kwh).sum();
    double pue = beforePue > 0 ? Math.rint(1e9 * kwh / beforePue) / 1e9 : 1;
    Optional<Intensity> mean = intensity.mean();
    return new EnergyBill(
        new JobEnergy(new TreeMap<>(parts), pue, Map.of(), List.of()),
        List.copyOf(missing),
        mean,
        mean.isPresent() ? OptionalDouble.of(grams) : OptionalDouble.empty());
  }

  private void add(EnergyBill bill, long energies, long carbons, double weight) {
    bill.energy().parts().forEach((name, part) -> parts.merge(name, part, Part::plus));
    missing.addAll(bill.missing());
    kwh += bill.kwh().orElse(0);
    withEnergy += energies;
    withCarbon += carbons;
    if (carbons > 0) {
      kwhWithCarbon += weight;
      grams += bill.grams().orElse(0);
      // A job that drew nothing still has an intensity.
      intensity.add(bill.intensity().orElseThrow(), Math.max(1e-12, weight));
    }
  }
}
