package jobstats.insight.usage;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import jobstats.core.json.Json;
import jobstats.energy.job.Basis;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.ResourceHours;

/** A value for each {@link Summand}, and the cost. What follows from them is worked out here. */
public final class Totals {
  private final double[] values = new double[Summand.ALL.size()];
  private double cost;

  public static Totals of(ToDoubleFunction<Summand> value) {
    Totals sums = new Totals();
    for (Summand summand : Summand.ALL) {
      sums.values[summand.index()] = value.applyAsDouble(summand);
    }
    return sums;
  }

  /** Of one row. A resized job's later rows are no further jobs. */
  static Totals of(Assessment job) {
    ResourceHours cores = job.hours().cores();
    ResourceHours gpus = job.hours().gpus();
    EnergyBill bill = job.bill();
    double kwh = bill.kwh().orElse(0);
    // A job with a shard sees a GPU that it does not hold.
    double ownGpus = gpus.held() > 0 ? 1 : 0;
    return of(
        summand ->
            switch (summand) {
              case JOBS -> job.job().resized() ? 0 : 1;
              case CORE_HOURS -> cores.held();
              case SEEN_CORE_HOURS -> cores.seen();
              case USED_CORE_HOURS -> cores.used();
              case WASTED_CORE_HOURS -> cores.idle().orElse(0);
              case GPU_HOURS -> gpus.held();
              case SEEN_GPU_HOURS -> ownGpus * gpus.seen();
              case USED_GPU_HOURS -> ownGpus * gpus.used();
              case WASTED_GPU_HOURS -> gpus.idle().orElse(0);
              case CARD_HOURS -> job.hours().cardHours();
              case ENERGY_KWH -> kwh;
              case ESTIMATED_KWH -> bill.basis() == Basis.MEASURED ? 0 : kwh;
              case UNMETERED_CORE_HOURS ->
                  bill.kwh().isEmpty() || !bill.missing().isEmpty() ? cores.held() : 0;
              case EMISSIONS_G -> bill.grams().orElse(0);
              case EMISSIONS_KWH -> bill.grams().isPresent() ? kwh : 0;
            });
  }

  static Totals of(List<Json> numbers) {
    Totals sums = of((Summand summand) -> numbers.get(summand.index()).number().orElse(0));
    sums.cost = numbers.getLast().number().orElse(0);
    return sums;
  }

  Json json() {
    return Json.array(
        DoubleStream.concat(DoubleStream.of(values), DoubleStream.of(cost))
            .mapToObj(value -> new Json.Num(Double.toString(value))));
  }

  /** Adds the other's to these, and returns these. */
  public Totals add(Totals other) {
    for (int i = 0; i < values.length; i++) {
      values[i] += other.values[i];
    }
    cost += other.cost;
    return this;
  }

  /** Sets the cost, and returns these. */
  Totals at(UsageConfig.Rate rate) {
    cost = rate.coreHour() * get(Summand.CORE_HOURS) + rate.gpuHour() * get(Summand.GPU_HOURS);
    return this;
  }

  public double get(Summand summand) {
    return values[summand.index()];
  }

  public double cost() {
    return cost;
  }

  public ResourceHours cores() {
    return hours(
        Summand.CORE_HOURS,
        Summand.SEEN_CORE_HOURS,
        Summand.USED_CORE_HOURS,
        Summand.WASTED_CORE_HOURS);
  }

  public ResourceHours gpus() {
    return hours(
        Summand.GPU_HOURS,
        Summand.SEEN_GPU_HOURS,
        Summand.USED_GPU_HOURS,
        Summand.WASTED_GPU_HOURS);
  }

  public OptionalDouble kwh() {
    return known(
        get(Summand.ENERGY_KWH),
        get(Summand.ENERGY_KWH) > 0 || get(Summand.UNMETERED_CORE_HOURS) == 0);
  }

  public OptionalDouble grams() {
    return known(get(Summand.EMISSIONS_G), get(Summand.EMISSIONS_KWH) > 0);
  }

  /** What is to stand before the energy, unless it is whole and measured. */
  public String energyMark(String lacking, String estimated) {
    return get(Summand.UNMETERED_CORE_HOURS) > 0
        ? lacking
        : get(Summand.ESTIMATED_KWH) > 0 ? estimated : "";
  }

  public String carbonMark(String lacking, String estimated) {
    return get(Summand.EMISSIONS_KWH) < get(Summand.ENERGY_KWH) * (1 - 1e-9)
        ? lacking
        : energyMark(lacking, estimated);
  }

  private ResourceHours hours(Summand held, Summand seen, Summand used, Summand wasted) {
    return new ResourceHours(get(held), get(seen), get(used), known(get(wasted), get(seen) > 0));
  }

  private static OptionalDouble known(double value, boolean isKnown) {
    return isKnown ? OptionalDouble.of(value) : OptionalDouble.empty();
  }
}
