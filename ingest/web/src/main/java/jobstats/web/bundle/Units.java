package jobstats.web.bundle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.stream.Collectors;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.insight.cpu.CpuProfile;
import jobstats.insight.cpu.CpuProfiles;
import jobstats.insight.energy.Device;
import jobstats.insight.energy.PowerProfile;
import jobstats.insight.energy.Trace;
import jobstats.insight.footprint.Fleet;
import jobstats.insight.gpu.GpuCatalogue;
import jobstats.insight.gpu.GpuModel;
import jobstats.insight.gpu.Inventory;

/** Groups a job's traces into sockets and GPUs, each with the job's share of its TDP. */
final class Units {
  private final Job job;
  private final CpuProfiles cpus;
  private final GpuCatalogue gpus;
  private final Inventory inventory;

  Units(Job job, CpuProfiles cpus, GpuCatalogue gpus, Inventory inventory) {
    this.job = job;
    this.cpus = cpus;
    this.gpus = gpus;
    this.inventory = inventory;
  }

  List<Acquisition.Unit> of(PowerProfile profile) {
    SortedMap<Device, Trace> traces = profile.traces();
    Map<String, Long> packages =
        traces.keySet().stream()
            .filter(device -> device.kind() == Device.Kind.PACKAGE)
            .collect(Collectors.groupingBy(Device::node, Collectors.counting()));
    List<Acquisition.Unit> units = new ArrayList<>();
    traces.forEach(
        (device, trace) -> {
          if (device.kind() == Device.Kind.GPU) {
            units.add(gpu(device, trace));
          } else if (device.kind() == Device.Kind.PACKAGE
              || !traces.containsKey(beside(device, Device.Kind.PACKAGE))) {
            String node = HostList.shortName(device.node());
            Optional<CpuProfile> cpu = cpus.forNode(node);
            OptionalDouble tdp =
                cpu.stream()
                    .mapToDouble(
                        known ->
                            known.watts(inventory.cores(job, node))
                                / (double) packages.getOrDefault(device.node(), 1L))
                    .findFirst();
            units.add(
                new Acquisition.Unit(
                    device.node(),
                    device.index(),
                    false,
                    cpu.map(CpuProfile::name).orElse(""),
                    Optional.ofNullable(traces.get(beside(device, Device.Kind.PACKAGE))),
                    Optional.ofNullable(traces.get(beside(device, Device.Kind.DRAM))),
                    tdp));
          }
        });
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

  private Acquisition.Unit gpu(Device device, Trace trace) {
    Allocation allocation = job.allocation();
    Optional<GpuModel> model =
        gpus.byDeviceName(trace.model())
            .or(
                () ->
                    allocation.gpuTypes().keySet().stream().findFirst().flatMap(gpus::byGresType));
    double share = allocation.gpus() == 0 ? 0 : Fleet.cards(allocation) / allocation.gpus();
    String vendor = model.flatMap(known -> known.spec().at("vendor").text()).orElse("nvidia");
    return new Acquisition.Unit(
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
            .findFirst());
  }

  private double cpusPerNode() {
    return (double) job.allocation().cpus() / job.allocation().nodes();
  }

  private static Device beside(Device device, Device.Kind kind) {
    return new Device(device.node(), kind, device.index());
  }
}
