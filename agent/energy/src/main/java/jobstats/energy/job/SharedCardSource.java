package jobstats.energy.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/**
 * Splits a card that several jobs use. Each MIG slice and each shard repeats the whole card's
 * power; slices share it by their memory, and shards alike.
 */
final class SharedCardSource extends NodeSource {

  private final Map<PowerProfile, Set<Device>> held;

  SharedCardSource(Metrics prometheus, Map<PowerProfile, Set<Device>> held) {
    super(prometheus, held.keySet());
    this.held = held;
  }

  static boolean isShared(Job job, Device gpu) {
    return job.allocation().sharesGpu() || isSlice(gpu.index());
  }

  @Override
  void fetch(String cluster, List<Visit> visits, Window window) {
    Map<String, List<Track>> byNode =
        everyone(cluster, visits, window, Quantity.GPU_POWER, Quantity.GPU_MEMORY_TOTAL);
    for (Visit visit : visits) {
      byNode.getOrDefault(HostList.shortName(visit.node()), List.of()).stream()
          .collect(Collectors.groupingBy(track -> card(track.place().gpu())))
          .forEach((card, tracks) -> book(visit, card, tracks));
    }
  }

  private void book(Visit visit, String card, List<Track> tracks) {
    Intervals grid = visit.grid(period);
    List<Track> power =
        tracks.stream().filter(track -> track.quantity() == Quantity.GPU_POWER).toList();
    double[] watts = Levels.ofGauge(merged(power), period).means(grid);
    Map<String, Double> memory =
        tracks.stream()
            .filter(track -> track.quantity() == Quantity.GPU_MEMORY_TOTAL)
            .collect(
                Collectors.toMap(
                    SharedCardSource::user, track -> track.samples().value(0), Math::max));
    Map<String, List<Track>> byUser =
        power.stream().collect(Collectors.groupingBy(SharedCardSource::user));
    // A card that no job holds is still reported, without a job's id.
    byUser.remove("");
    boolean sized = memory.keySet().containsAll(byUser.keySet());
    Map<String, Levels> users = new HashMap<>();
    byUser.forEach(
        (user, own) -> {
          double size = sized ? memory.getOrDefault(user, 1.0) : 1;
          users.put(user, Levels.of(merged(own), period, _ -> size));
        });
    Split split = new Split(grid, users);
    for (PowerProfile profile : visit.profiles()) {
      for (Device gpu : held.getOrDefault(profile, Set.of())) {
        if (card(gpu.index()).equals(card) && HostList.sameHost(gpu.node(), visit.node())) {
          (isSlice(gpu.index())
                  ? visit.share(split, gpu.index(), profile.job())
                  : visit.share(split, profile.job()))
              .ifPresent(share -> share.book(watts, profile.trace(gpu, tracks.getFirst().model())));
        }
      }
    }
  }

  private Samples merged(List<Track> tracks) {
    return Samples.merged(tracks.stream().map(Track::samples).toList(), period / 2);
  }

  private static String user(Track track) {
    return isSlice(track.place().gpu()) ? track.place().gpu() : track.job().label();
  }

  private static boolean isSlice(String key) {
    return key.indexOf('.') >= 0;
  }

  private static String card(String key) {
    return isSlice(key) ? key.substring(0, key.indexOf('.')) : key;
  }
}
