package jobstats.energy.job;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/** Splits each socket's package energy by CPU time, and its DRAM energy by memory in use. */
final class RaplSource extends NodeSource {
  /** Where a node has both exporters' counters, the first counts. */
  private static final List<String> COUNTERS =
      List.of(
          "node_rapl_package_joules_total",
          "node_rapl_dram_joules_total",
          "ceems_rapl_package_joules_total",
          "ceems_rapl_dram_joules_total");

  private final boolean systemLoad;

  /** With {@code systemLoad}, CPU time outside jobs takes its share too. */
  RaplSource(Metrics prometheus, Collection<PowerProfile> profiles, boolean systemLoad) {
    super(prometheus, profiles);
    this.systemLoad = systemLoad;
  }

  @Override
  void fetch(String cluster, List<Visit> all, Window window) {
    Map<String, List<Series>> counters =
        byNode(prometheus.samples(on(cluster, all, COUNTERS), window));
    List<Visit> visits =
        all.stream()
            .filter(visit -> counters.containsKey(HostList.shortName(visit.node())))
            .toList();
    if (visits.isEmpty()) {
      return;
    }
    Map<String, List<Track>> use =
        everyone(cluster, visits, window, Quantity.CPU_SECONDS, Quantity.MEMORY_USED);
    Map<String, List<Series>> busy =
        systemLoad ? byNode(busyCores(cluster, visits, window)) : Map.of();
    for (Visit visit : visits) {
      String node = HostList.shortName(visit.node());
      Intervals grid = visit.grid(period);
      List<Track> tracks = use.getOrDefault(node, List.of());
      Split cpu = new Split(grid, users(tracks, Quantity.CPU_SECONDS));
      busy.getOrDefault(node, List.of()).forEach(series -> cpu.allowFor(series.samples()));
      List<Series> own = counters.getOrDefault(node, List.of());
      book(visit, cpu, sockets(own, Device.Kind.PACKAGE, grid));
      book(
          visit,
          new Split(grid, users(tracks, Quantity.MEMORY_USED)),
          sockets(own, Device.Kind.DRAM, grid));
    }
  }

  private static void book(Visit visit, Split split, Map<Device, double[]> sockets) {
    for (PowerProfile profile : visit.profiles()) {
      visit
          .share(split, profile.job())
          .ifPresent(
              share ->
                  sockets.forEach((socket, watts) -> share.book(watts, profile.trace(socket, ""))));
    }
  }

  private Map<String, Levels> users(List<Track> tracks, Quantity quantity) {
    Map<String, Levels> users = new HashMap<>();
    for (Track track : tracks) {
      if (track.quantity() == quantity && !track.job().label().isEmpty()) {
        users.put(
            track.job().label(),
            quantity == Quantity.CPU_SECONDS
                ? Levels.ofCounter(track.samples(), period)
                : Levels.ofGauge(track.samples(), period));
      }
    }
    return users;
  }

  private Map<Device, double[]> sockets(List<Series> counters, Device.Kind kind, Intervals grid) {
    String zone = kind == Device.Kind.DRAM ? "_dram_" : "_package_";
    Map<Device, double[]> sockets = new HashMap<>();
    for (String name : COUNTERS) {
      Map<String, List<Series>> byIndex =
          counters.stream()
              .filter(
                  series -> name.contains(zone) && sockets.isEmpty() && series.name().equals(name))
              .collect(Collectors.groupingBy(series -> series.label("index")));
      byIndex.forEach(
          (index, copies) -> {
            Samples joules =
                Samples.merged(copies.stream().map(Series::samples).toList(), period / 2);
            Device socket =
                new Device(nodeOf(copies.getFirst()), kind, index.isEmpty() ? "0" : index);
            sockets.put(socket, Rapl.watts(joules, kind, period).means(grid));
          });
    }
    return sockets;
  }

  /** A node has hundreds of these series, so the server adds them up; max drops replicas. */
  private List<Series> busyCores(String cluster, List<Visit> visits, Window window) {
    String label = config.nodeNames().label();
    Selector selector =
        on(cluster, visits, List.of("node_cpu_seconds_total")).matches("mode", "user|nice|system");
    return prometheus.query(
        "sum by (%s) (max by (%s,cpu,mode) (irate(%s[%sms])))[%sms:%sms]"
            .formatted(
                label, label, selector, Intervals.LONGEST_GAP * period, window.millis(), period),
        window.last() / 1000);
  }

  private Map<String, List<Series>> byNode(List<Series> answer) {
    return answer.stream()
        .collect(Collectors.groupingBy(series -> HostList.shortName(nodeOf(series))));
  }

  private String nodeOf(Series series) {
    return config.nodeNames().of(series, config.nodeNames().label());
  }
}
