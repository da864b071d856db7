package jobstats.web.bundle;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.energy.footprint.Fleet;
import jobstats.energy.job.EnergyBill;
import jobstats.energy.job.PowerProfile;
import jobstats.energy.job.Trace;
import jobstats.insight.assessment.Share;
import jobstats.web.job.Tags;

/**
 * All that a bundle tells of one job. Energies are the job's own share, before PUE.
 *
 * @param sockets how many the job held; a fraction on a shared node
 */
public record BundleData(
    JobDetails details,
    PowerProfile profile,
    EnergyBill bill,
    Optional<Share> cpuUse,
    List<Unit> units,
    double sockets,
    List<Tags.Phase> tags,
    Duration samplingPeriod) {
  private static final double WATTS_PER_SOCKET = 30;
  private static final double WATTS_PER_GPU = 50;

  /**
   * A socket with its memory, or a GPU.
   *
   * @param name the socket's number, or one such as {@code gpu-nvidia-0}
   * @param tdp the job's share of it, in watts
   */
  public record Unit(
      String node,
      String name,
      boolean gpu,
      String model,
      Optional<Trace> processor,
      Optional<Trace> dram,
      OptionalDouble tdp,
      boolean partOfSocket) {
    Stream<Trace> traces() {
      return Stream.concat(processor.stream(), dram.stream());
    }

    public double joules() {
      return traces().mapToDouble(Trace::joules).sum();
    }
  }

  /** A stretch in seconds from the job's start. */
  public record Stretch(double start, double stop) {}

  public Job job() {
    return profile.job();
  }

  public EnergyBasis basis() {
    return new EnergyBasis(bill.basisText());
  }

  /** Measured and estimated. */
  public double joules() {
    return bill.energy().sum().joules();
  }

  /** With the rest of the servers: boards, fans and power supplies. */
  public double serverJoules() {
    return joules()
        + (double) job().runSeconds()
            * (WATTS_PER_SOCKET * sockets + WATTS_PER_GPU * Fleet.cards(job().allocation()));
  }

  public double serverKwhWithPue() {
    return serverJoules() / 3.6e6 * bill.energy().pue();
  }

  /** Of the measured packages and GPUs, if each one's TDP is known. */
  public Optional<Rating> efficiency() {
    List<Unit> measured = units.stream().filter(unit -> unit.processor().isPresent()).toList();
    double watts = measured.stream().mapToDouble(this::workingWatts).sum();
    double ratio =
        watts / measured.stream().mapToDouble(unit -> unit.tdp().orElse(Double.NaN)).sum();
    return Rating.of(ratio, Optional.empty());
  }

  /**
   * A job on part of a socket also bears the idle power of cores that nobody has. That is no work,
   * so its cores count for no more than their load.
   */
  private double workingWatts(Unit unit) {
    double watts = unit.processor().orElseThrow().meanWatts();
    double load = cpuUse.map(share -> Math.min(1, share.percent() / 100)).orElse(Double.NaN);
    return unit.partOfSocket() ? Math.min(watts, load * unit.tdp().orElse(0)) : watts;
  }

  public Map<String, List<Unit>> byNode() {
    return units.stream()
        .collect(Collectors.groupingBy(Unit::node, LinkedHashMap::new, Collectors.toList()));
  }

  /** How much of the run the least covered device was measured for. */
  public double coverage() {
    return units.stream().flatMap(Unit::traces).mapToDouble(Trace::coverage).min().orElse(0);
  }

  public String quality() {
    if (units.isEmpty()) {
      return "none";
    }
    return coverage() >= 0.95 ? "high" : coverage() >= 0.75 ? "medium" : "low";
  }

  /** Where one of {@code some} has no data for two sampling periods or more. */
  public List<Stretch> holes(List<Unit> some) {
    List<Trace> traces = some.stream().flatMap(Unit::traces).toList();
    List<Stretch> holes = new ArrayList<>();
    for (int step = 0, from = 0; step <= profile.steps(); step++) {
      int at = step;
      if (step == profile.steps()
          || traces.stream().allMatch(trace -> trace.watts(at).isPresent())) {
        if ((step - from) * profile.stepSeconds() * 1000
            >= 2.0 * (double) samplingPeriod.toMillis()) {
          holes.add(new Stretch(from * profile.stepSeconds(), step * profile.stepSeconds()));
        }
        from = step + 1;
      }
    }
    return holes;
  }

  /** The summed power of {@code traces} in each step, with holes at each one's mean. */
  double[] watts(Stream<Trace> traces) {
    return profile.sum(traces.map(Trace::wattsByStep));
  }

  /** The whole run under EnergyScopium's two names, then the job's own phases. */
  public List<Bundle.Phase> phases() {
    double[] byStep = profile.sum(units.stream().flatMap(Unit::traces).map(Trace::joulesByStep));
    List<Bundle.Phase> phases =
        new ArrayList<>(
            List.of(
                phase("es_total", 0, Double.MAX_VALUE, byStep),
                phase("es_appli_total", 0, Double.MAX_VALUE, byStep)));
    Set<String> names = new HashSet<>(Set.of("es_total", "es_appli_total"));
    for (Tags.Phase tag : tags) {
      // A phase that is run again gets a number, as the file has one entry for each name.
      String name = tag.name();
      for (int round = 2; !names.add(name); round++) {
        name = tag.name() + "#" + round;
      }
      phases.add(
          phase(
              name,
              (double) tag.start().toEpochMilli() / 1000,
              (double) tag.stop().toEpochMilli() / 1000,
              byStep));
    }
    return phases;
  }

  private Bundle.Phase phase(String name, double from, double to, double[] joulesByStep) {
    double start = Math.clamp(from - (double) job().start(), 0, (double) job().span());
    double stop = Math.clamp(to - (double) job().start(), start, (double) job().span());
    double step = profile.stepSeconds();
    double joules =
        IntStream.range(0, joulesByStep.length)
            .mapToDouble(
                i -> {
                  double inside = Math.min(stop, (i + 1) * step) - Math.max(start, i * step);
                  return inside > 0 ? joulesByStep[i] * inside / step : 0;
                })
            .sum();
    return new Bundle.Phase(
        name, start, stop, units.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(joules));
  }
}
