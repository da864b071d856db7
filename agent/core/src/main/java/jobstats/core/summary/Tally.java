package jobstats.core.summary;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.series.Exporter;
import jobstats.core.series.Quantity;
import jobstats.core.series.Track;

/** Adds up one job's tracks into its summary, in memory that does not grow with its run time. */
public final class Tally {
  private final Job job;
  private final long periodMillis;
  private final List<Exporter> exporters;

  /** By exporter, then node. */
  private final Map<String, Map<String, Device>> hosts = new HashMap<>();

  /** By exporter, node, then GPU. */
  private final Map<String, Map<String, Map<String, Device>>> cards = new HashMap<>();

  /** Where several of {@code exporters} have data for a node, the first one counts. */
  public Tally(Job job, Duration samplingPeriod, List<Exporter> exporters) {
    this.job = job;
    this.periodMillis = samplingPeriod.toMillis();
    this.exporters = exporters;
  }

  public synchronized void add(Track track) {
    Device device =
        track.quantity().ofGpu()
            ? cards
                .computeIfAbsent(track.exporter(), _ -> new HashMap<>())
                .computeIfAbsent(track.node(), _ -> new TreeMap<>())
                .computeIfAbsent(track.gpu(), _ -> new Device())
            : hosts
                .computeIfAbsent(track.exporter(), _ -> new HashMap<>())
                .computeIfAbsent(track.node(), _ -> new Device());
    device.add(track);
  }

  public synchronized Measurement result() {
    Map<String, Device> nodes = firstExporterOfEachNode(hosts);
    Map<String, Map<String, Device>> gpus =
        underNamesOf(nodes.keySet(), firstExporterOfEachNode(cards));
    SortedSet<String> names = new TreeSet<>(nodes.keySet());
    names.addAll(gpus.keySet());
    dropStrangers(names);
    nodes.keySet().retainAll(names);
    gpus.keySet().retainAll(names);

    Map<String, NodeUsage> usage = new LinkedHashMap<>();
    for (String name : names) {
      NodeUsage node =
          usage(nodes.getOrDefault(name, new Device()), gpus.getOrDefault(name, Map.of()));
      if (node.cpus().isPresent() || node.usedMemory().isPresent() || !node.gpus().isEmpty()) {
        usage.put(name, node);
      }
    }
    if (usage.isEmpty()) {
      return new Measurement.NoData(job);
    }
    int gpusSeen = gpus.values().stream().mapToInt(Map::size).sum();
    // Where some names are the job's own, a stranger must not stand in for a node that is late.
    Set<String> own = ownAmong(names);
    if (!own.isEmpty()) {
      nodes.keySet().retainAll(own);
      gpus.keySet().retainAll(own);
    }
    Coverage coverage =
        coverage(
            nodes.values(),
            gpus.values().stream().flatMap(node -> node.values().stream()).toList());
    // Slurm does not say how many GPUs a job's shards lie on.
    int gpuCount = job.allocation().gpus() > 0 ? job.allocation().gpus() : gpusSeen;
    return new Measurement.Measured(
        job, new Summary(usage, job.seconds(), gpuCount, !coverage.complete()), coverage);
  }

  private <T> Map<String, T> firstExporterOfEachNode(Map<String, Map<String, T>> byExporter) {
    Map<String, T> chosen = new HashMap<>();
    for (Exporter exporter : exporters) {
      Set<String> taken =
          chosen.keySet().stream().map(HostList::shortName).collect(Collectors.toSet());
      byExporter
          .getOrDefault(exporter.name(), Map.of())
          .forEach(
              (node, value) -> {
                if (!taken.contains(HostList.shortName(node))) {
                  chosen.put(node, value);
                }
              });
    }
    return chosen;
  }

  /** One exporter may be scraped as {@code n1} and the other as {@code n1.example.org}. */
  private static <T> Map<String, T> underNamesOf(Set<String> nodes, Map<String, T> gpus) {
    if (nodes.containsAll(gpus.keySet())) {
      return gpus;
    }
    Map<String, String> byShortName = new HashMap<>();
    nodes.forEach(node -> byShortName.put(HostList.shortName(node), node));
    Map<String, T> renamed = new HashMap<>();
    gpus.forEach(
        (node, value) ->
            renamed.put(
                nodes.contains(node)
                    ? node
                    : byShortName.getOrDefault(HostList.shortName(node), node),
                value));
    return renamed;
  }

  /**
   * Drops nodes that the job did not have: a leftover cgroup, or another cluster's job where no
   * label tells clusters apart. Names are trusted only if they account for the whole allocation.
   */
  private void dropStrangers(Set<String> names) {
    if (names.size() > job.allocation().nodes()) {
      Set<String> own = ownAmong(names);
      if (own.size() >= job.allocation().nodes()) {
        names.retainAll(own);
      }
    }
  }

  private Set<String> ownAmong(Set<String> names) {
    Set<String> own = job.nodes().stream().map(HostList::shortName).collect(Collectors.toSet());
    return names.stream()
        .filter(name -> own.contains(HostList.shortName(name)))
        .collect(Collectors.toSet());
  }

  private NodeUsage usage(Device node, Map<String, Device> gpus) {
    Allocation allocation = job.allocation();
    OptionalDouble limit =
        positiveOr(
            node.figure(Quantity.MEMORY_LIMIT, Running::peak),
            allocation.memory().orElse(0) / allocation.nodes());
    OptionalDouble used = node.figure(Quantity.MEMORY_USED, Running::peak);
    // Only on one node is the job's CPU count also the node's.
    OptionalDouble cpus =
        positiveOr(
            node.figure(Quantity.CPUS, Running::peak),
            allocation.nodes() == 1 ? allocation.cpus() : 0);
    OptionalDouble seconds =
        node.figure(Quantity.CPU_SECONDS, r -> r.peak() - (job.resized() ? r.first() : 0));
    Map<String, GpuUsage> byKey = new LinkedHashMap<>();
    gpus.forEach(
        (key, gpu) -> {
          OptionalDouble total =
              positiveOr(gpu.figure(Quantity.GPU_MEMORY_TOTAL, Running::peak), 0);
          OptionalDouble peak = gpu.figure(Quantity.GPU_MEMORY_USED, Running::peak);
          GpuUsage usage =
              new GpuUsage(
                  paired(total, peak),
                  paired(peak, total),
                  gpu.figure(Quantity.GPU_LOAD, Running::mean));
          if (usage.usedMemory().isPresent() || usage.utilization().isPresent()) {
            byKey.put(key, usage);
          }
        });
    return new NodeUsage(
        paired(limit, used),
        paired(used, limit),
        paired(seconds, cpus),
        paired(cpus, seconds),
        byKey);
  }

  private static OptionalDouble positiveOr(OptionalDouble value, double fallback) {
    if (value.orElse(0) > 0) {
      return value;
    }
    return fallback > 0 ? OptionalDouble.of(fallback) : OptionalDouble.empty();
  }

  /** Other readers of JS1 crash on one half of a pair. */
  private static OptionalDouble paired(OptionalDouble value, OptionalDouble partner) {
    return partner.isPresent() ? value : OptionalDouble.empty();
  }

  private Coverage coverage(Collection<Device> nodes, List<Device> gpus) {
    Allocation allocation = job.allocation();
    int nodesWanted = exporters.stream().anyMatch(Exporter::watchesNodes) ? allocation.nodes() : 0;
    int gpusWanted =
        allocation.usesGpu() && exporters.stream().anyMatch(Exporter::watchesGpus)
            ? Math.max(1, allocation.gpus())
            : 0;
    int nodesAtEnd = near(nodes, 3);
    int gpusAtEnd = near(gpus, 3);
    boolean complete = nodesAtEnd >= nodesWanted && gpusAtEnd >= gpusWanted;
    boolean last = near(nodes, 1) >= nodesWanted && near(gpus, 1) >= gpusWanted;
    boolean unbroken =
        Stream.concat(nodes.stream(), gpus.stream())
            .allMatch(d -> d.longestGap() <= 3 * periodMillis);
    return new Coverage(nodesAtEnd, gpusAtEnd, complete, last, complete && unbroken);
  }

  private int near(Collection<Device> devices, int periods) {
    long since = job.end() * 1000 - periods * periodMillis;
    int count = 0;
    for (Device device : devices) {
      count += device.lastTime() >= since ? 1 : 0;
    }
    return count;
  }
}
