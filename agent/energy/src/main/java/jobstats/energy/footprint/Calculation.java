package jobstats.energy.footprint;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A model's hourly series. Those by pattern or step are made on demand, to save memory. */
public final class Calculation {
  private final Model model;
  private final double requestHours;
  private final double[] average;
  private final Map<Model.Step, List<Model.UsagePattern>> patternsByStep = new LinkedHashMap<>();
  private final Map<String, Double> jobHoursByPattern = new LinkedHashMap<>();

  /** What an impact is divided by. */
  enum Weight {
    FABRICATION,
    USAGE
  }

  /** What the servers do and cause, hour by hour. */
  @SuppressWarnings("ArrayRecordComponent") // Never changed once made.
  public record Impact(
      double[] instances, double[] energyKwh, double[] usageKg, double[] fabricationKg) {
    public double totalEnergyKwh() {
      return HourlySeries.total(energyKwh);
    }

    public double totalUsageKg() {
      return HourlySeries.total(usageKg);
    }

    public double totalFabricationKg() {
      return HourlySeries.total(fabricationKg);
    }
  }

  public Calculation(Model model) {
    this.model = model;
    requestHours = Model.hours(model.job().duration());
    double[] all = new double[0];
    for (Model.UsagePattern pattern : model.patterns()) {
      double[] own = occurrences(pattern);
      all = HourlySeries.add(all, own, 1, 0);
      jobHoursByPattern.put(pattern.name(), HourlySeries.total(own) * requestHours);
      pattern
          .steps()
          .forEach(
              step -> patternsByStep.computeIfAbsent(step, _ -> new ArrayList<>()).add(pattern));
    }
    average = HourlySeries.spread(all, requestHours);
  }

  public Model model() {
    return model;
  }

  public Map<String, Double> jobHoursByPattern() {
    return Collections.unmodifiableMap(jobHoursByPattern);
  }

  double[] occurrences(Model.UsagePattern pattern) {
    double[] sum = new double[0];
    Duration spent = Duration.ZERO;
    for (Model.Step step : pattern.steps()) {
      sum = HourlySeries.add(sum, pattern.hourlyStarts(), step.calls(), (int) spent.toHours());
      spent = spent.plus(step.duration());
    }
    return sum;
  }

  double[] average(Model.UsagePattern pattern) {
    return HourlySeries.spread(occurrences(pattern), requestHours);
  }

  public double[] average() {
    return average.clone();
  }

  /** The kB that {@code running} jobs handle in each hour, if one run handles {@code bytes}. */
  double[] kilobytes(double[] running, double bytes) {
    return HourlySeries.times(running, bytes / 1000 / requestHours);
  }

  /** Steps of the same name in several patterns are one step. */
  Map<String, Supplier<double[]>> weights(Weight weight) {
    Map<String, Supplier<double[]>> byName = new LinkedHashMap<>();
    patternsByStep.keySet().stream()
        .collect(Collectors.groupingBy(Model.Step::name, LinkedHashMap::new, Collectors.toList()))
        .forEach((name, steps) -> byName.put(name, () -> weigh(steps, weight)));
    return byName;
  }

  double[] weightSum(Weight weight) {
    return weigh(patternsByStep.keySet(), weight);
  }

  private double[] weigh(Collection<Model.Step> steps, Weight weight) {
    double[] sum = new double[0];
    for (Model.Step step : steps) {
      for (Model.UsagePattern pattern : patternsByStep.getOrDefault(step, List.of())) {
        double[] journeys =
            HourlySeries.spread(pattern.hourlyStarts(), Model.hours(pattern.journey()));
        double factor = step.calls() * (weight == Weight.USAGE ? pattern.intensity() : 1);
        sum = HourlySeries.add(sum, journeys, factor, 0);
      }
    }
    return sum;
  }

  /** Each step's part of the weights over all hours, for fabrication and for usage. */
  public record StepShare(String step, double fabrication, double usage) {}

  /** Spreading keeps a series' sum, so the totals need no hours. */
  public List<StepShare> stepShares() {
    Map<String, StepShare> weights = new LinkedHashMap<>();
    for (Model.UsagePattern pattern : model.patterns()) {
      double journeyHours =
          HourlySeries.total(pattern.hourlyStarts()) * Model.hours(pattern.journey());
      for (Model.Step step : pattern.steps()) {
        weights.merge(
            step.name(),
            new StepShare(
                step.name(),
                step.calls() * journeyHours,
                step.calls() * journeyHours * pattern.intensity()),
            (a, b) ->
                new StepShare(a.step(), a.fabrication() + b.fabrication(), a.usage() + b.usage()));
      }
    }
    double fabrication = weights.values().stream().mapToDouble(StepShare::fabrication).sum();
    double usage = weights.values().stream().mapToDouble(StepShare::usage).sum();
    return weights.values().stream()
        .map(w -> new StepShare(w.step(), w.fabrication() / fabrication, w.usage() / usage))
        .toList();
  }

  public Impact impact() {
    Server server = model.server();
    double[] raw =
        HourlySeries.times(
            average,
            Math.max(model.job().gpus(), model.job().ramBytes() / server.ramBytes())
                / server.gpus());
    double peak = Arrays.stream(raw).max().orElse(0);
    double[] instances = new double[raw.length];
    double[] energy = new double[raw.length];
    for (int t = 0; t < raw.length; t++) {
      instances[t] =
          switch (server.type()) {
            case SERVERLESS -> raw[t];
            case AUTOSCALING -> wholeServers(raw[t]);
            case ON_PREMISE -> wholeServers(peak);
          };
      energy[t] =
          server.pue()
              * server.gpus()
              * (server.idleWatts() * instances[t] + (server.watts() - server.idleWatts()) * raw[t])
              / 1000;
    }
    return new Impact(
        instances,
        energy,
        HourlySeries.times(energy, server.intensity() / 1000),
        HourlySeries.times(instances, server.kgPerHour(server.gpus())));
  }

  /** A load of 1.0000000000000002 is rounding, not a second server. */
  private static double wholeServers(double load) {
    return Math.ceil(load * (1 - 1e-12));
  }
}
