package jobstats.node.gpu;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.fault.Printable;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.NodeProblem;
import jobstats.node.slurm.DeviceList;
import jobstats.node.slurm.DeviceListCache;
import jobstats.node.slurm.GpuAllocation;
import jobstats.node.slurm.GpuAllocationCache;

/**
 * Tells which jobs Slurm has given one make's GPUs to: by a prolog's files, else by slurmctld's
 * word, and either way through slurmd's own list of devices. A job's environment is never asked.
 */
public final class GpuOwners {
  private final DeviceListCache devices;
  private final GpuAllocationCache allocations;
  private final PrologFiles prolog;
  private final DeviceNames deviceNames;
  private final KernelFile file = new KernelFile();
  private final Map<String, NodeProblem> problems = new LinkedHashMap<>();
  private Optional<DeviceList> namedList = Optional.empty();
  private List<String> names = List.of();

  public GpuOwners(
      DeviceListCache devices,
      GpuAllocationCache allocations,
      PrologFiles prolog,
      DeviceNames deviceNames) {
    this.devices = devices;
    this.allocations = allocations;
    this.prolog = prolog;
    this.deviceNames = deviceNames;
  }

  /** {@code prefix} is the {@link GpuDriver#devicePrefix} of {@code gpus}. */
  GpuClaims claims(String prefix, List<Gpu> gpus, List<LiveJob> jobs, long nowMillis) {
    problems.clear();
    if (gpus.isEmpty()) {
      return GpuClaims.NONE;
    }
    Optional<DeviceList> list =
        devices.get(prefix, gpus.stream().map(Gpu::deviceNames).toList(), nowMillis);
    List<Optional<Gpu>> inOrder = list.map(known -> match(known, prefix, gpus)).orElse(List.of());
    Map<Gpu, Holder> filed = prolog.holders(gpus, inOrder, jobs, file);
    boolean allFiled =
        inOrder.stream()
            .flatMap(Optional::stream)
            .allMatch(gpu -> filed.containsKey(gpu) && filed.get(gpu).live().isPresent());

    Map<Gpu, List<Holder>> holders = new HashMap<>();
    Set<LiveJob.Key> undecided = new HashSet<>();
    for (LiveJob job : jobs) {
      if (filed.values().stream().anyMatch(holder -> holder.is(job))) {
        continue;
      }
      Optional<GpuAllocation> allocation =
          allFiled ? Optional.empty() : allocations.of(job, nowMillis);
      allocation.ifPresent(known -> add(known, job, inOrder, holders));
      if (list.isEmpty() ? devices.failure().isEmpty() : !allFiled && allocation.isEmpty()) {
        undecided.add(job.key());
        allocations
            .failure(job)
            .map(reason -> "A job's GPUs have no owner, as Slurm has not named them: " + reason)
            .ifPresent(detail -> problems.put(detail, NodeProblem.NO_GPU_ALLOCATION));
      }
    }
    // A file that a failed epilog has left gives way.
    filed.forEach(
        (gpu, holder) -> {
          if (holder.live().isPresent() || !holders.containsKey(gpu)) {
            holders.put(gpu, List.of(holder));
          }
        });
    devices
        .failure()
        .map(reason -> "No GPU has an owner, as slurmd's list of them cannot be had: " + reason)
        .ifPresent(detail -> problems.put(detail, NodeProblem.NO_DEVICE_LIST));
    return new GpuClaims(holders, undecided, list.isPresent());
  }

  void writeProblems(Exposition out) {
    problems.forEach((detail, problem) -> out.add(problem, detail));
  }

  /** The GPU at each place of {@code list}. */
  private List<Optional<Gpu>> match(DeviceList list, String prefix, List<Gpu> gpus) {
    if (!namedList.equals(Optional.of(list))) {
      names = deviceNames.of(list);
      namedList = Optional.of(list);
    }
    List<Optional<Gpu>> inOrder =
        names.stream()
            .map(name -> gpus.stream().filter(gpu -> gpu.deviceNames().contains(name)).findFirst())
            .toList();
    boolean noneFound = inOrder.stream().allMatch(Optional::isEmpty);
    String unknown =
        IntStream.range(0, names.size())
            .filter(index -> inOrder.get(index).isEmpty())
            .mapToObj(names::get)
            .filter(name -> name.startsWith(prefix) || (noneFound && name.startsWith("/")))
            .collect(Collectors.joining(", "));
    if (!unknown.isEmpty()) {
      problems.put(
          "Jobs get no figures for %s: Slurm has it as a GPU, but the driver measures no such card or slice. Compare `slurmd -G` with the driver's list."
              .formatted(Printable.excerpt(unknown, 200)),
          NodeProblem.GPU_OWNER_UNCLEAR);
    }
    return inOrder;
  }

  /** Two compute instances of one MIG slice are two of Slurm's devices, and one GPU here. */
  private static void add(
      GpuAllocation allocation,
      LiveJob job,
      List<Optional<Gpu>> inOrder,
      Map<Gpu, List<Holder>> holders) {
    allocation.indexes().stream()
        .filter(index -> index < inOrder.size())
        .flatMap(index -> inOrder.get(index).stream())
        .distinct()
        .forEach(
            gpu ->
                holders
                    .computeIfAbsent(gpu, _ -> new ArrayList<>())
                    .add(new Holder(allocation.number(), allocation.uid(), Optional.of(job))));
  }
}
