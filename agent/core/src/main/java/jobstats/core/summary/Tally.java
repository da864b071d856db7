package jobstats.core.summary;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.series.Exporter;
import jobstats.core.series.JobPlaces;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;

/** Adds up one job's tracks into its summary, in memory that does not grow with its run time. */
public final class Tally {
  /** A CPU time that was counted for this share of the run needs no note of that. */
  private static final double NEARLY_ALL = 0.995;

  /** From this mean load, in percent, a GPU is busy whatever its video engines did. */
  private static final double BUSY_LOAD = 50;

  private final Job job;
  private final long periodMillis;
  private final List<Exporter> exporters;
  private final JobPlaces<DeviceReadings> places;
  private final ExactTally exact;
  private final DetailTally details = new DetailTally();
  private final VideoTally video;

  public Tally(Job job, Duration samplingPeriod, List<Exporter> exporters) {
    this.job = job;
    this.periodMillis = samplingPeriod.toMillis();
    this.exporters = exporters;
    this.places = new JobPlaces<>(job, exporters);
    this.exact = new ExactTally(job, periodMillis);
    this.video = new VideoTally(periodMillis);
  }

  public ExactTally exact() {
    return exact;
  }

  public DetailTally details() {
    return details;
  }

  /** Whether the job ran for less than two sampling periods, so that only exact values can tell. */
  public boolean isShort() {
    return job.span() * 1000 < 2 * periodMillis;
  }

  public synchronized void add(Track track) {
    places.at(track.exporter(), track.place(), this::blank).add(track);
  }

  /** Whether a GPU's load is low, and its exporter reports video apart from that. */
  public synchronized boolean mayLackVideo() {
    return job.allocation().usesGpu()
        && among(places.chosen(DeviceReadings::samples), true).stream()
            .filter(gpu -> gpu.load().filter(load -> load.value() < BUSY_LOAD).isPresent())
            .flatMap(gpu -> gpu.origin().stream())
            .anyMatch(
                origin ->
                    exporters.stream()
                        .anyMatch(
                            exporter ->
                                exporter.name().equals(origin.exporter())
                                    && exporter.metrics().containsKey(Quantity.GPU_VIDEO_LOAD)));
  }

  /** Takes the tracks of video, and those of the load once more if the means are to include it. */
  public synchronized void addVideo(Track track) {
    video.add(track);
  }

  public synchronized Measurement result() {
    SortedMap<Place, DeviceReadings> chosen = places.chosen(DeviceReadings::samples);
    if (!exact.isEmpty()) {
      refine(chosen);
    }
    if (isShort() && among(chosen, false).size() < job.allocation().nodes()) {
      return new Measurement.TooShort(job, exact.isPending());
    }
    video.giveTo(among(chosen, true));
    Map<String, NodeUsage> nodes = new LinkedHashMap<>();
    Map<String, Double> counted = new HashMap<>();
    GpuStops stops = new GpuStops(job, periodMillis, among(chosen, true));
    chosen.forEach(
        (place, readings) -> {
          NodeUsage node =
              nodes.computeIfAbsent(place.node(), _ -> node(place.isGpu() ? blank() : readings));
          if (place.isGpu()) {
            gpu(readings, stops).ifPresent(gpu -> node.gpus().put(place.gpu(), gpu));
          } else if (node.cpuSeconds().isPresent()) {
            counted.put(place.node(), countedSeconds(readings, node));
          }
        });
    nodes
        .values()
        .removeIf(
            node -> node.cpus().isEmpty() && node.usedMemory().isEmpty() && node.gpus().isEmpty());
    if (nodes.isEmpty()) {
      return new Measurement.NoData(job);
    }
    // Slurm does not say how many GPUs a job's shards lie on.
    int gpuCount =
        job.allocation().gpus() > 0 ? job.allocation().gpus() : among(chosen, true).size();

    // Where some names are the job's own, a stranger must not stand in for a node that is late.
    Set<String> own = places.ownAmong(nodes.keySet());
    chosen.keySet().removeIf(place -> !own.isEmpty() && !own.contains(place.node()));
    List<DeviceReadings> hosts = among(chosen, false);
    List<DeviceReadings> gpus = among(chosen, true);
    Coverage coverage = coverage(hosts, gpus);
    boolean strangers = job.allocation().holdsFewerThan(gpus.size());
    boolean incomplete = strangers || !coverage.reachesEnd() || coverage.seen() < Seen.ENOUGH;
    double enough = NEARLY_ALL * (double) job.runSeconds();
    Seen seen =
        new Seen(
            incomplete,
            incomplete ? shares(hosts).average() : OptionalDouble.empty(),
            incomplete
                ? shares(gpus).map(share -> strangers ? 0 : share).average()
                : OptionalDouble.empty(),
            counted.values().stream().allMatch(seconds -> seconds >= enough) ? Map.of() : counted);
    return new Measurement.Measured(
        job,
        new Summary(
            Allotment.fitted(nodes, job.allocation()),
            job.span(),
            job.suspended(),
            gpuCount,
            seen,
            Symptoms.of(job, hosts, strangers ? List.of() : gpus),
            incomplete ? IdleEnd.NONE : IdleEnd.of(job, periodMillis, hosts, gpus),
            Activities.of(job, hosts)),
        coverage);
  }

  /** Where jobstats-node has seen a node's GPUs to their end, it says which they were. */
  private void refine(SortedMap<Place, DeviceReadings> chosen) {
    Map<Place, ExactUse> uses = exact.byPlace();
    Map<String, String> spellings = new HashMap<>();
    chosen
        .keySet()
        .forEach(place -> spellings.putIfAbsent(HostList.shortName(place.node()), place.node()));
    Set<String> own =
        places.ownAmong(uses.keySet().stream().map(Place::node).collect(Collectors.toSet()));
    Set<Place> gpus = new HashSet<>();
    uses.forEach(
        (place, use) -> {
          String node = spellings.getOrDefault(HostList.shortName(place.node()), place.node());
          Place known = new Place(node, place.gpu());
          if (chosen.containsKey(known)
              || (use.ended() && (own.isEmpty() || own.contains(place.node())))) {
            chosen.computeIfAbsent(known, _ -> blank()).refine(use);
            if (use.ended() && place.isGpu()) {
              gpus.add(known);
            }
          }
        });
    Set<String> settled = gpus.stream().map(Place::node).collect(Collectors.toSet());
    chosen
        .keySet()
        .removeIf(
            place -> place.isGpu() && settled.contains(place.node()) && !gpus.contains(place));
  }

  private DeviceReadings blank() {
    return new DeviceReadings(job, periodMillis);
  }

  private NodeUsage node(DeviceReadings node) {
    Allocation allocation = job.allocation();
    OptionalDouble limit =
        positiveOr(
            node.value(Quantity.MEMORY_LIMIT), allocation.memory().orElse(0) / allocation.nodes());
    OptionalDouble used = node.value(Quantity.MEMORY_USED);
    // Only on one node is the job's CPU count also the node's.
    OptionalDouble cpus =
        positiveOr(node.value(Quantity.CPUS), allocation.nodes() == 1 ? allocation.cpus() : 0);
    OptionalDouble seconds = node.value(Quantity.CPU_SECONDS);
    return new NodeUsage(
        paired(limit, used),
        paired(used, limit),
        paired(seconds, cpus),
        paired(cpus, seconds),
        new LinkedHashMap<>(),
        node.exact().otherMemory());
  }

  private Optional<GpuUsage> gpu(DeviceReadings gpu, GpuStops stops) {
    OptionalDouble total = positiveOr(gpu.value(Quantity.GPU_MEMORY_TOTAL), 0);
    OptionalDouble peak = gpu.value(Quantity.GPU_MEMORY_USED);
    return Optional.of(
            new GpuUsage(
                paired(total, peak),
                paired(peak, total),
                gpu.value(Quantity.GPU_LOAD),
                stops.of(gpu),
                gpu.exact().faults(),
                details.of(gpu)))
        .filter(usage -> usage.usedMemory().isPresent() || usage.utilization().isPresent());
  }

  /**
   * Where a suspension lay is a guess, but the cores cannot have worked for less time than they
   * counted.
   */
  private double countedSeconds(DeviceReadings readings, NodeUsage node) {
    double least = job.suspended() > 0 ? node.cpuSeconds().orElse(0) / node.cpus().orElse(1) : 0;
    return Math.min((double) job.runSeconds(), Math.max(least, readings.countedSeconds()));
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

  private Coverage coverage(List<DeviceReadings> nodes, List<DeviceReadings> gpus) {
    Allocation allocation = job.allocation();
    int nodesWanted = exporters.stream().anyMatch(Exporter::watchesNodes) ? allocation.nodes() : 0;
    int gpusWanted =
        allocation.usesGpu() && exporters.stream().anyMatch(Exporter::owesGpus)
            ? Math.max(1, allocation.gpus())
            : 0;
    int nodesAtEnd = near(nodes, Samples.FRESH_PERIODS);
    int gpusAtEnd = near(gpus, Samples.FRESH_PERIODS);
    return new Coverage(
        nodesAtEnd,
        gpusAtEnd,
        nodesAtEnd >= nodesWanted && gpusAtEnd >= gpusWanted,
        near(nodes, 1) >= nodesWanted && near(gpus, 1) >= gpusWanted && !exact.isPending(),
        nodes.stream().filter(node -> node.exact().ended()).count() >= allocation.nodes(),
        DoubleStream.concat(shares(nodes), shares(gpus)).min().orElse(0));
  }

  private int near(List<DeviceReadings> some, int periods) {
    double since = (double) (job.end() * 1000 - periods * periodMillis);
    return (int) some.stream().filter(one -> one.lastTime() >= since).count();
  }

  private static DoubleStream shares(List<DeviceReadings> some) {
    return some.stream().mapToDouble(DeviceReadings::seen);
  }

  private static List<DeviceReadings> among(Map<Place, DeviceReadings> chosen, boolean gpus) {
    return chosen.entrySet().stream()
        .filter(entry -> entry.getKey().isGpu() == gpus)
        .map(Map.Entry::getValue)
        .toList();
  }
}
