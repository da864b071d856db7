package jobstats.web.bundle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.stream.Collectors;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.energy.cpu.CpuProfile;
import jobstats.energy.cpu.CpuProfiles;
import jobstats.energy.footprint.Fleet;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.GpuModel;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.job.Device;
import jobstats.energy.job.PowerProfile;
import jobstats.energy.job.Trace;

/** Groups a job's traces into sockets and GPUs, each with the job's share of its TDP. */
record BundleDevices(Job job, CpuProfiles cpus, GpuCatalogue gpus, Inventory inventory) {

  List<BundleData.Unit> of(PowerProfile profile) {
    SortedMap<Device, Trace> traces = profile.traces();
    Map<String, Long> packages =
        traces.keySet().stream()
            .filter(device -> device.kind() == Device.Kind.PACKAGE)
            .collect(Collectors.groupingBy(Device::node, Collectors.counting()));
    List<BundleData.Unit> units = new ArrayList<>();
    for (Device device : traces.keySet()) {
      Optional<Trace> processor =
          Optional.ofNullable(traces.get(beside(device, Device.Kind.PACKAGE)));
      if (device.kind() == Device.Kind.GPU) {
        units.add(gpu(device, Objects.requireNonNull(traces.get(device))));
      } else if (device.kind() == Device.Kind.PACKAGE || processor.isEmpty()) {
        String node = HostList.shortName(device.node());
        Optional<CpuProfile> cpu = cpus.forNode(node);
        double sockets = (double) packages.getOrDefault(device.node(), 1L);
        OptionalDouble tdp =
            cpu.stream()
                .mapToDouble(it -> it.watts(inventory.cores(job, node)) / sockets)
                .findFirst();
        Optional<Trace> dram = Optional.ofNullable(traces.get(beside(device, Device.Kind.DRAM)));
        String model = cpu.map(CpuProfile::name).orElse("");
        units.add(
            new BundleData.Unit(
                device.node(),
                device.index(),
                false,
                model,
                processor,
                dram,
                tdp,
                cpu.filter(it -> tdp.orElse(0) < 0.99 * it.tdp()).isPresent()));
      }
    }
    return units;
  }

  /** How many sockets the job's CPUs amount to. A node that Slurm no longer knows counts as one. */
  double sockets() {
    return job.nodes().stream()
        .mapToDouble(
            name ->
                inventory
                    .node(name)
                    .map(
                        node ->
                            node.sockets() * Math.min(1, cpusPerNode() / Math.max(1, node.cpus())))
                    .orElse(1.0))
        .sum();
  }

  private BundleData.Unit gpu(Device device, Trace trace) {
    Allocation allocation = job.allocation();
    Optional<GpuModel> model =
        gpus.byDeviceName(trace.model())
            .or(
                () ->
                    allocation.gpuTypes().keySet().stream().findFirst().flatMap(gpus::byGresType));
    double share = allocation.gpus() == 0 ? 0 : Fleet.cards(allocation) / allocation.gpus();
    String vendor = model.map(GpuModel::vendor).orElse("nvidia");
    return new BundleData.Unit(
        device.node(),
        "gpu-" + vendor + "-" + device.index(),
        true,
        trace.model(),
        Optional.of(trace),
        Optional.empty(),
        model.stream()
            .flatMapToDouble(known -> known.tdp().stream())
            .map(tdp -> tdp * share)
            .filter(tdp -> tdp > 0)
            .findFirst(),
        false);
  }

  private double cpusPerNode() {
    return (double) job.allocation().cpus() / job.allocation().nodes();
  }

  private static Device beside(Device device, Device.Kind kind) {
    return new Device(device.node(), kind, device.index());
  }
}
