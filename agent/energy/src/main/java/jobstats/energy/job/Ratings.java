package jobstats.energy.job;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.energy.cpu.CpuProfile;
import jobstats.energy.cpu.CpuProfiles;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.GpuModel;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.GuessedRating;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.gpu.Inventory;

/** What a job's CPUs and GPUs draw by their makers' figures. */
record Ratings(CpuProfiles cpus, GpuCatalogue gpus, Inventories inventories) {

  /** The ratings that need no call to slurmctld: those of GPUs with a name or a type. */
  Ratings withoutInventory() {
    return new Ratings(
        CpuProfiles.NONE, gpus, new Inventories(_ -> Inventory.parse(""), Duration.ofHours(1)));
  }

  /** GUILT's formula on one node. */
  OptionalDouble cpuWatts(Job job, String node) {
    Optional<CpuProfile> profile = cpus.forNode(node);
    return profile.isEmpty() || job.allocation().cpus() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(profile.get().watts(inventories.of(job.cluster()).cores(job, node)));
  }

  /** The GPUs' mean TDP. The device's name wins, as a Gres type does not tell PCIe from SXM. */
  OptionalDouble gpuWatts(Job job, String deviceName) {
    Optional<GpuModel> named =
        deviceName.isEmpty() ? Optional.empty() : gpus.byDeviceName(deviceName);
    Map<String, Integer> types = gpuTypes(job);
    if (types.isEmpty()) {
      return named.map(GpuModel::tdp).orElse(OptionalDouble.empty());
    }
    double watts = 0;
    int count = 0;
    for (Map.Entry<String, Integer> type : types.entrySet()) {
      OptionalDouble tdp =
          named
              .or(() -> gpus.byGresType(type.getKey()))
              .map(GpuModel::tdp)
              .orElse(OptionalDouble.empty());
      if (tdp.isEmpty()) {
        return tdp;
      }
      watts += tdp.getAsDouble() * Gres.share(type.getKey()) * type.getValue();
      count += type.getValue();
    }
    return OptionalDouble.of(watts / count);
  }

  /** False if it may have a MIG slice or a shard, whose exporter gives the whole card's power. */
  boolean holdsWholeCards(Job job) {
    return !job.allocation().sharesGpu()
        && gpuTypes(job).keySet().stream().allMatch(type -> Gres.share(type) >= 1);
  }

  /** Those of the job's types that leave their TDP open. */
  List<GuessedRating> guesses(Job job) {
    return gpuTypes(job).keySet().stream()
        .sorted()
        .flatMap(type -> gpus.guess(type).stream())
        .toList();
  }

  /** Where accounting has no types, those of the job's nodes. */
  private Map<String, Integer> gpuTypes(Job job) {
    Map<String, Integer> types = new HashMap<>(job.allocation().gpuTypes());
    if (types.isEmpty()) {
      job.nodes().stream()
          .flatMap(node -> inventories.of(job.cluster()).node(node).stream())
          .flatMap(node -> node.gpus().stream())
          .forEach(gres -> types.merge(gres.cwName(), gres.number(), Integer::sum));
    }
    return types;
  }
}
