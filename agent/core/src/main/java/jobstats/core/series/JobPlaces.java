package jobstats.core.series;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;

/**
 * Keeps something for each node and GPU that an exporter reports of a job, and chooses those that
 * count: on each node those of the first exporter that has any, and none of other nodes.
 */
public final class JobPlaces<T> {
  private final Job job;
  private final List<Exporter> exporters;
  private final Map<String, Map<Place, T>> byExporter = new HashMap<>();

  public JobPlaces(Job job, List<Exporter> exporters) {
    this.job = job;
    this.exporters = exporters;
  }

  /** What is kept for the place, which {@code blank} makes the first time. */
  public synchronized T at(String exporter, Place place, Supplier<T> blank) {
    return byExporter
        .computeIfAbsent(exporter, _ -> new HashMap<>())
        .computeIfAbsent(place, _ -> blank.get());
  }

  public synchronized SortedMap<Place, T> chosen() {
    SortedMap<Place, T> chosen = new TreeMap<>();
    Map<String, String> spellings = new HashMap<>();
    for (boolean gpus : List.of(false, true)) {
      Map<String, String> exporterOf = new HashMap<>();
      for (Exporter exporter : exporters) {
        for (Map.Entry<Place, T> entry :
            byExporter.getOrDefault(exporter.name(), Map.of()).entrySet()) {
          Place place = entry.getKey();
          String node = HostList.shortName(place.node());
          if (place.isGpu() == gpus
              && exporterOf.computeIfAbsent(node, _ -> exporter.name()).equals(exporter.name())) {
            // One exporter may be scraped as n1, and the other as n1.example.org.
            String first = spellings.computeIfAbsent(node, _ -> place.node());
            boolean asItIs = !gpus || chosen.containsKey(new Place(place.node(), ""));
            chosen.put(asItIs ? place : new Place(first, place.gpu()), entry.getValue());
          }
        }
      }
    }
    // A leftover cgroup, or another cluster's job where no label tells clusters apart. Names are
    // trusted only if they account for the whole allocation.
    Set<String> names = chosen.keySet().stream().map(Place::node).collect(Collectors.toSet());
    if (names.size() > job.allocation().nodes()) {
      Set<String> own = ownAmong(names);
      chosen
          .keySet()
          .removeIf(place -> own.size() >= job.allocation().nodes() && !own.contains(place.node()));
    }
    return chosen;
  }

  /**
   * {@link #chosen}, without the GPUs beyond the job's number that have far fewer samples than its
   * own: an earlier attempt's, scraped once more.
   */
  public synchronized SortedMap<Place, T> chosen(ToDoubleFunction<T> samples) {
    SortedMap<Place, T> chosen = chosen();
    int held = job.allocation().gpus();
    if (held > 0 && chosen.size() > held) {
      double[] counts =
          chosen.entrySet().stream()
              .filter(entry -> entry.getKey().isGpu())
              .mapToDouble(entry -> samples.applyAsDouble(entry.getValue()))
              .sorted()
              .toArray();
      double least = counts.length > held ? counts[counts.length - held] / 2 : 0;
      chosen
          .entrySet()
          .removeIf(
              entry -> entry.getKey().isGpu() && samples.applyAsDouble(entry.getValue()) < least);
    }
    return chosen;
  }

  /** Those of {@code names} that Slurm lists for the job. */
  public Set<String> ownAmong(Set<String> names) {
    Set<String> own = job.shortNodes();
    return names.stream()
        .filter(name -> own.contains(HostList.shortName(name)))
        .collect(Collectors.toSet());
  }
}
