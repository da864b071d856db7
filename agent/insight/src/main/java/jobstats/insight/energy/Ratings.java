package jobstats.insight.energy;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.insight.cpu.CpuProfile;
import jobstats.insight.cpu.CpuProfiles;
import jobstats.insight.gpu.GpuCatalogue;
import jobstats.insight.gpu.GpuModel;
import jobstats.insight.gpu.Gres;

/** What a job's CPUs and GPUs draw by their makers' figures. */
final class Ratings {
  private final CpuProfiles cpus;
  private final GpuCatalogue gpus;
  private final Hardware hardware;

  Ratings(CpuProfiles cpus, GpuCatalogue gpus, Hardware hardware) {
    this.cpus = cpus;
    this.gpus = gpus;
    this.hardware = hardware;
  }

  /** GUILT's formula on one node. Accounting does not say how CPUs are spread, so evenly. */
  OptionalDouble cpuWatts(Job job, String node) {
    double allocated = (double) job.allocation().cpus() / job.allocation().nodes();
    Optional<CpuProfile> profile = cpus.forNode(node);
    if (profile.isEmpty() || allocated == 0) {
      return OptionalDouble.empty();
    }
    return OptionalDouble.of(
        profile
            .get()
            .watts(
                hardware
                    .node(job.cluster(), node)
                    .map(known -> known.cores(allocated))
                    .orElse(allocated)));
  }

  /**
   * The mean TDP of the job's GPUs. A Gres type does not tell PCIe from SXM, so the device's name
   * comes first.
   */
  OptionalDouble gpuWatts(Job job, String deviceName) {
    Optional<GpuModel> named =
        deviceName.isEmpty() ? Optional.empty() : gpus.byDeviceName(deviceName);
    Map<String, Integer> types = new HashMap<>(job.allocation().gpuTypes());
    if (types.isEmpty()) {
      job.nodes().stream()
          .flatMap(node -> hardware.node(job.cluster(), node).stream())
          .flatMap(node -> node.gpus().stream())
          .forEach(gres -> types.merge(gres.cwName(), gres.number(), Integer::sum));
    }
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
}
