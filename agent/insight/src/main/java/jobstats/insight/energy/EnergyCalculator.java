package jobstats.insight.energy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.slurm.Slurm;
import jobstats.insight.gpu.GpuCatalogue;
import jobstats.insight.gpu.Inventory;

/** Makes a job's energy from what was measured, and from ratings for the rest. */
final class EnergyCalculator {
  /** A device with readings for less of the job's time than this is marked as estimated. */
  private static final double MEASURED = 0.75;

  /** With readings for less of its time than this, a node's rating is the better guess. */
  private static final double USABLE = 0.25;

  private final Ratings ratings;
  private final double pue;

  EnergyCalculator(Ratings ratings, double pue) {
    this.ratings = ratings;
    this.pue = pue;
  }

  static EnergyCalculator of(Config config, EnergyConfig energy, Log log) {
    Hardware hardware =
        new Hardware(
            cluster -> Inventory.read(new Slurm(config.slurm(), log), Optional.of(cluster)), log);
    return new EnergyCalculator(
        new Ratings(energy.cpuProfiles(), GpuCatalogue.of(config), hardware), energy.pue());
  }

  JobEnergy estimated(Job job) {
    return new JobEnergy(
        cpu(job, Map.of()), Optional.empty(), gpu(job, List.of(), ""), pue, Map.of());
  }

  /** {@code stored}, with estimates for the parts that it lacks. */
  JobEnergy completed(Job job, JobEnergy stored) {
    return new JobEnergy(
        stored.cpu().or(() -> cpu(job, Map.of())),
        stored.dram(),
        stored.gpu().or(() -> gpu(job, List.of(), "")),
        stored.pue(),
        stored.gpuWatts());
  }

  JobEnergy measured(PowerProfile profile) {
    Map<String, List<Trace>> packages = new HashMap<>();
    Map<String, List<Trace>> memories = new HashMap<>();
    List<Trace> gpus = new ArrayList<>();
    Map<String, Map<String, Double>> gpuWatts = new LinkedHashMap<>();
    profile
        .traces()
        .forEach(
            (device, trace) -> {
              if (device.kind() == Device.Kind.GPU) {
                gpus.add(trace);
                gpuWatts
                    .computeIfAbsent(device.node(), _ -> new LinkedHashMap<>())
                    .put(device.index(), trace.meanWatts());
              } else {
                (device.kind() == Device.Kind.DRAM ? memories : packages)
                    .computeIfAbsent(HostList.shortName(device.node()), _ -> new ArrayList<>())
                    .add(trace);
              }
            });
    Job job = profile.job();
    Optional<Part> dram =
        Optional.of(memories.values().stream().flatMap(List::stream).toList())
            .filter(traces -> !traces.isEmpty())
            .map(
                traces ->
                    new Part(
                        joules(traces),
                        memories.size() >= job.allocation().nodes() && cover(traces, MEASURED)));
    return new JobEnergy(
        cpu(job, packages), dram, gpu(job, gpus, profile.gpuModel()), pue, gpuWatts);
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
          rating.isPresent() ? rating.getAsDouble() * (double) job.seconds() : joules(sockets);
      known += rating.isPresent() || !sockets.isEmpty() ? 1 : 0;
      measured &= cover(sockets, MEASURED);
    }
    // A node with neither readings nor a profile is taken to be like the others.
    return known == 0
        ? Optional.empty()
        : Optional.of(new Part(joules * nodes.size() / known, measured));
  }

  private Optional<Part> gpu(Job job, List<Trace> gpus, String deviceName) {
    int unseen = job.allocation().gpus() - gpus.size();
    if (unseen <= 0) {
      return gpus.isEmpty()
          ? Optional.empty()
          : Optional.of(new Part(joules(gpus), cover(gpus, MEASURED)));
    }
    OptionalDouble rating = ratings.gpuWatts(job, deviceName);
    if (rating.isEmpty() && gpus.isEmpty()) {
      return Optional.empty();
    }
    double each =
        rating.isPresent()
            ? rating.getAsDouble() * (double) job.seconds()
            : joules(gpus) / gpus.size();
    return Optional.of(new Part(joules(gpus) + unseen * each, false));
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
