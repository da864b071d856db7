package jobstats.energy.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.config.Config;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.series.Place;
import jobstats.core.summary.GpuDetail;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.GuessedRating;
import jobstats.energy.gpu.Inventories;

/** Makes a job's energy from what was measured, and from ratings for the rest. */
record EnergyCalculator(Ratings ratings, EnergyConfig config) {
  /** A device with readings for less of the job's time than this is marked as estimated. */
  private static final double MEASURED = 0.75;

  /** With readings for less of its time than this, a node's rating is the better guess. */
  private static final double USABLE = 0.25;

  /** Power that never falls below this share of its peak counts as even. */
  private static final double EVEN = 0.95;

  /** A card's forms differ by more than this share of its TDP. */
  private static final double SAME_RATING = 0.05;

  static EnergyCalculator of(Config site, Inventories inventories) {
    EnergyConfig config = EnergyConfig.of(site);
    return new EnergyCalculator(
        new Ratings(config.cpuProfiles(), GpuCatalogue.of(site), inventories), config);
  }

  EnergyCalculator withoutInventory() {
    return new EnergyCalculator(ratings.withoutInventory(), config);
  }

  /** What is stored, else what was measured, with estimates for the parts that it lacks. */
  JobEnergy of(Job job, Optional<JobEnergy> stored, Optional<PowerProfile> profile) {
    if (stored.isEmpty() && profile.isPresent()) {
      return measured(profile.get());
    }
    JobEnergy known =
        stored.orElseGet(() -> new JobEnergy(Map.of(), config.pue(), Map.of(), List.of()));
    return new JobEnergy(
        JobEnergy.parts(
            known.part("cpu").or(() -> cpu(job, Map.of())),
            known.part("dram"),
            known.part("gpu").or(() -> gpu(job, List.of(), ""))),
        known.pue(),
        known.gpuWatts(),
        known.shape());
  }

  /**
   * Where no GPU's power was measured here, that among the summary's GPU details takes its place.
   */
  JobEnergy withDetails(Job job, JobEnergy energy, Summary summary) {
    if (!energy.gpuWatts().isEmpty()
        || energy.part("gpu").filter(part -> part.basis() == Basis.MEASURED).isPresent()
        || !hasGpuDetails(summary)) {
      return energy;
    }
    Map<String, Map<String, Double>> watts = new LinkedHashMap<>();
    summary
        .nodes()
        .forEach(
            (name, node) ->
                node.gpus()
                    .forEach(
                        (key, gpu) ->
                            GpuDetail.watts(gpu).stream()
                                .filter(_ -> !new Place(name, key).isPart())
                                .forEach(
                                    mean ->
                                        watts
                                            .computeIfAbsent(name, _ -> new LinkedHashMap<>())
                                            .put(key, mean))));
    DoubleSummaryStatistics seen =
        watts.values().stream()
            .flatMap(gpus -> gpus.values().stream())
            .mapToDouble(mean -> mean)
            .summaryStatistics();
    if (seen.getCount() == 0 || !ratings.holdsWholeCards(job)) {
      return energy;
    }
    int held = job.allocation().gpus();
    Part gpu =
        new Part(
            seen.getAverage() * held * (double) job.runSeconds(),
            Basis.of(seen.getCount() == held && summary.seen().gpu().orElse(1) >= MEASURED));
    return new JobEnergy(
        JobEnergy.parts(energy.part("cpu"), energy.part("dram"), Optional.of(gpu)),
        energy.pue(),
        watts,
        energy.shape());
  }

  /**
   * The guesses in a job's energy. A summary does not say what its estimate came from, so it is a
   * guess if it is what the types alone give.
   */
  List<GuessedRating> guesses(Job job, JobEnergy energy) {
    Optional<Part> estimate = energy.part("gpu").filter(part -> part.basis() == Basis.ESTIMATED);
    if (estimate.isEmpty() || !energy.gpuWatts().isEmpty()) {
      return List.of();
    }
    double byType =
        ratings.gpuWatts(job, "").orElse(0) * job.allocation().gpus() * (double) job.runSeconds();
    return byType > 0 && Math.abs(estimate.get().joules() / byType - 1) < SAME_RATING
        ? ratings.guesses(job)
        : List.of();
  }

  JobEnergy measured(PowerProfile profile) {
    Map<String, List<Trace>> packages = new HashMap<>();
    Map<String, List<Trace>> memories = new HashMap<>();
    List<Trace> gpus = new ArrayList<>();
    Map<String, Map<String, Double>> gpuWatts = new LinkedHashMap<>();
    for (Map.Entry<Device, Trace> entry : profile.traces().entrySet()) {
      Device device = entry.getKey();
      if (device.kind() == Device.Kind.GPU) {
        gpus.add(entry.getValue());
        gpuWatts
            .computeIfAbsent(device.node(), _ -> new LinkedHashMap<>())
            .put(device.index(), entry.getValue().meanWatts());
      } else {
        (device.kind() == Device.Kind.DRAM ? memories : packages)
            .computeIfAbsent(HostList.shortName(device.node()), _ -> new ArrayList<>())
            .add(entry.getValue());
      }
    }
    Job job = profile.job();
    if (job.allocation().holdsFewerThan(gpus.size())) {
      gpuWatts.clear();
    }
    List<Trace> drams = memories.values().stream().flatMap(List::stream).toList();
    Basis basis = Basis.of(memories.size() >= job.allocation().nodes() && cover(drams, MEASURED));
    Optional<Part> dram = Optional.of(new Part(joules(drams), basis)).filter(_ -> !drams.isEmpty());
    Map<String, Part> parts =
        JobEnergy.parts(cpu(job, packages), dram, gpu(job, gpus, profile.gpuModel()));
    return new JobEnergy(
        parts,
        config.pue(),
        gpuWatts,
        shape(profile, parts.values().stream().mapToDouble(Part::joules).sum()));
  }

  /** What was not measured is taken to be drawn evenly. */
  private List<Integer> shape(PowerProfile profile, double joules) {
    int steps = Math.min(profile.steps(), config.shapeSteps(profile.job()));
    if (steps == 1) {
      return List.of();
    }
    double[] watts = profile.watts();
    double rest =
        Math.max(
            0, joules / (double) profile.job().span() - Arrays.stream(watts).average().orElse(0));
    double[] means = new double[steps];
    Arrays.setAll(
        means,
        i ->
            rest
                + Arrays.stream(watts, i * watts.length / steps, (i + 1) * watts.length / steps)
                    .average()
                    .orElse(0));
    double most = Arrays.stream(means).max().orElse(0);
    return Arrays.stream(means).allMatch(mean -> mean >= EVEN * most)
        ? List.of()
        : Arrays.stream(means).mapToObj(mean -> (int) Math.round(99 * mean / most)).toList();
  }

  private Optional<Part> cpu(Job job, Map<String, List<Trace>> packages) {
    List<String> nodes = job.nodes();
    double joules = 0;
    int known = 0;
    boolean measured = true;
    for (String node : nodes) {
      List<Trace> sockets = packages.getOrDefault(HostList.shortName(node), List.of());
      OptionalDouble rating =
          cover(sockets, USABLE) ? OptionalDouble.empty() : ratings.cpuWatts(job, node);
      joules +=
          rating.isPresent() ? rating.getAsDouble() * (double) job.runSeconds() : joules(sockets);
      known += rating.isPresent() || !sockets.isEmpty() ? 1 : 0;
      measured &= cover(sockets, MEASURED);
    }
    // A node with neither readings nor a profile is taken to be like the others.
    return known == 0
        ? Optional.empty()
        : Optional.of(new Part(joules * nodes.size() / known, Basis.of(measured)));
  }

  private Optional<Part> gpu(Job job, List<Trace> gpus, String deviceName) {
    if (job.allocation().holdsFewerThan(gpus.size())) {
      return Optional.of(
          new Part(joules(gpus) * job.allocation().gpus() / gpus.size(), Basis.ESTIMATED));
    }
    int unseen = job.allocation().gpus() - gpus.size();
    if (unseen <= 0) {
      return gpus.isEmpty()
          ? Optional.empty()
          : Optional.of(new Part(joules(gpus), Basis.of(cover(gpus, MEASURED))));
    }
    OptionalDouble rating = ratings.gpuWatts(job, deviceName);
    if (rating.isEmpty() && gpus.isEmpty()) {
      return Optional.empty();
    }
    double each =
        rating.isPresent()
            ? rating.getAsDouble() * (double) job.runSeconds()
            : joules(gpus) / gpus.size();
    return Optional.of(new Part(joules(gpus) + unseen * each, Basis.ESTIMATED));
  }

  private static boolean hasGpuDetails(Summary summary) {
    for (NodeUsage node : summary.nodes().values()) {
      for (GpuUsage gpu : node.gpus().values()) {
        if (!gpu.details().isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  private static double joules(List<Trace> traces) {
    double joules = 0;
    for (Trace trace : traces) {
      joules += trace.joules();
    }
    return joules;
  }

  private static boolean cover(List<Trace> traces, double least) {
    return !traces.isEmpty() && traces.stream().allMatch(trace -> trace.coverage() >= least);
  }
}
