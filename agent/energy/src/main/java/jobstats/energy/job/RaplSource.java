package jobstats.energy.job;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Card;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/** Splits each socket's package energy by CPU time, and its DRAM energy by memory in use. */
final class RaplSource extends NodeSource {

  private final boolean systemLoad;

  /** With {@code systemLoad}, CPU time outside jobs takes its share too. */
  RaplSource(Metrics prometheus, Collection<PowerProfile> profiles, boolean systemLoad) {
    super(prometheus, profiles);
    this.systemLoad = systemLoad;
  }

  @Override
  void fetch(String cluster, List<Visit> all, Window window) {
    Selector zones =
        new Selector(List.of())
            .matches("__name__", RaplZone.NAMES)
            .matches(RaplZone.LABEL, RaplZone.LABELS);
    Map<String, List<Series>> counters =
        byNode(prometheus.samples(on(cluster, all, zones), window));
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
      PowerSplit cpu = new PowerSplit(grid, users(tracks, Quantity.CPU_SECONDS));
      busy.getOrDefault(node, List.of()).forEach(series -> cpu.allowFor(series.samples()));
      List<Series> own = counters.getOrDefault(node, List.of());
      book(visit, cpu, sockets(own, Device.Kind.PACKAGE, grid));
      book(
          visit,
          new PowerSplit(grid, users(tracks, Quantity.MEMORY_USED)),
          sockets(own, Device.Kind.DRAM, grid));
    }
  }

  private static void book(Visit visit, PowerSplit split, Map<Device, double[]> sockets) {
    for (PowerProfile profile : visit.profiles()) {
      visit
          .share(split, profile.job())
          .ifPresent(
              share ->
                  sockets.forEach(
                      (socket, watts) -> share.book(watts, profile.trace(socket, Card.NONE))));
    }
  }

  private Map<String, StepFunction> users(List<Track> tracks, Quantity quantity) {
    Map<String, StepFunction> users = new HashMap<>();
    for (Track track : tracks) {
      if (track.quantity() == quantity && !track.job().label().isEmpty()) {
        users.put(
            track.job().label(),
            quantity == Quantity.CPU_SECONDS
                ? StepFunction.ofCounter(track.samples(), period)
                : StepFunction.ofGauge(track.samples(), period));
      }
    }
    return users;
  }

  private Map<Device, double[]> sockets(List<Series> counters, Device.Kind kind, Intervals grid) {
    Map<RaplZone, List<Series>> zones = new HashMap<>();
    for (Series counter : counters) {
      RaplZone.of(counter)
          .filter(zone -> zone.kind() == kind)
          .ifPresent(zone -> zones.computeIfAbsent(zone, _ -> new ArrayList<>()).add(counter));
    }
    int best = zones.keySet().stream().mapToInt(RaplZone::rank).min().orElse(0);
    Map<Device, double[]> sockets = new HashMap<>();
    zones.forEach(
        (zone, copies) -> {
          if (zone.rank() == best) {
            Samples joules =
                Samples.merged(copies.stream().map(Series::samples).toList(), period / 2);
            sockets.put(
                new Device(nodeOf(copies.getFirst()), kind, zone.index()),
                Rapl.watts(joules, kind, period).means(grid));
          }
        });
    return sockets;
  }

  /** A node has hundreds of these series, so the server adds them up; max drops replicas. */
  private List<Series> busyCores(String cluster, List<Visit> visits, Window window) {
    String label = config.nodeNames().label();
    Selector selector =
        on(cluster, visits, Selector.named(List.of("node_cpu_seconds_total")))
            .matches("mode", "user|nice|system");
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
