package jobstats.energy.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Card;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/**
 * Splits a card that several jobs use. Each MIG slice and each shard repeats the whole card's
 * power, and of AMD's partitions only the first has it. Parts share it by their memory, and shards
 * alike.
 */
final class SharedCardSource extends NodeSource {
  private final Map<PowerProfile, Set<Device>> held;

  SharedCardSource(Metrics prometheus, Map<PowerProfile, Set<Device>> held) {
    super(prometheus, held.keySet());
    this.held = held;
  }

  @Override
  void fetch(String cluster, List<Visit> visits, Window window) {
    Map<String, List<Track>> byNode =
        everyone(cluster, visits, window, Quantity.GPU_POWER, Quantity.GPU_MEMORY_TOTAL);
    for (Visit visit : visits) {
      byNode.getOrDefault(HostList.shortName(visit.node()), List.of()).stream()
          .collect(Collectors.groupingBy(track -> track.card().id()))
          .values()
          .forEach(tracks -> book(visit, tracks));
    }
  }

  private void book(Visit visit, List<Track> card) {
    Intervals grid = visit.grid(period);
    List<Track> power =
        card.stream().filter(track -> track.quantity() == Quantity.GPU_POWER).toList();
    double[] watts =
        StepFunction.ofGauge(
                merged(power.stream().filter(track -> track.samples().peak() > 0).toList()), period)
            .means(grid);
    PowerSplit split = new PowerSplit(grid, users(card));
    Map<String, Card> parts = new HashMap<>();
    power.forEach(track -> parts.put(track.place().gpu(), track.card()));
    for (PowerProfile profile : visit.profiles()) {
      for (Device gpu : held.getOrDefault(profile, Set.of())) {
        Card own = parts.get(gpu.index());
        if (own != null && HostList.sameHost(gpu.node(), visit.node())) {
          (own.divided()
                  ? visit.share(split, gpu.index(), profile.job())
                  : visit.share(split, profile.job()))
              .ifPresent(share -> share.book(watts, profile.trace(gpu, own)));
        }
      }
    }
  }

  private Map<String, StepFunction> users(List<Track> card) {
    Map<String, Double> memory =
        card.stream()
            .filter(track -> track.quantity() == Quantity.GPU_MEMORY_TOTAL)
            .collect(
                Collectors.toMap(
                    SharedCardSource::user, track -> track.samples().peak(), Math::max));
    Map<String, List<Track>> byUser =
        card.stream().collect(Collectors.groupingBy(SharedCardSource::user));
    // A card that no job holds is still reported, without a job's id.
    byUser.remove("");
    boolean sized = byUser.keySet().stream().allMatch(user -> memory.getOrDefault(user, 0.0) > 0);
    Map<String, StepFunction> users = new HashMap<>();
    byUser.forEach(
        (user, own) -> {
          double size = sized ? memory.getOrDefault(user, 1.0) : 1;
          users.put(user, StepFunction.of(merged(own), period, _ -> size));
        });
    return users;
  }

  private Samples merged(List<Track> tracks) {
    return Samples.merged(tracks.stream().map(Track::samples).toList(), period / 2);
  }

  private static String user(Track track) {
    return track.card().divided() ? track.place().gpu() : track.job().label();
  }
}
