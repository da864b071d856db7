package jobstats.core.series;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One exporter's series of one node or one GPU. */
record PlaceSeries(Place place, Card card, List<Series> series) {
  private static final int ID_TAIL = 6;

  static List<PlaceSeries> of(List<Series> all, Exporter exporter, NodeNames names) {
    Map<Place, List<Series>> byPlace = new HashMap<>();
    for (Series series : all) {
      byPlace.computeIfAbsent(exporter.placeOf(series, names), _ -> new ArrayList<>()).add(series);
    }
    List<PlaceSeries> found = new ArrayList<>();
    GpuLabels labels = exporter.gpuLabels();
    byPlace.forEach(
        (place, series) -> {
          if (!place.isGpu()) {
            found.add(new PlaceSeries(place, Card.NONE, series));
          } else if (labels.slice().isEmpty() || !labels.sliceOf(series.getFirst()).isEmpty()) {
            found.add(new PlaceSeries(place, labels.card(series.getFirst(), false), series));
          } else {
            found.addAll(byUuid(place, series, labels));
          }
        });
    return found;
  }

  /** Older exporters tell a card's slices apart only by their UUIDs, whose ends then name them. */
  private static List<PlaceSeries> byUuid(Place card, List<Series> all, GpuLabels labels) {
    Map<String, List<Series>> byId = all.stream().collect(Collectors.groupingBy(labels::idOf));
    boolean named = byId.keySet().stream().anyMatch(PlaceSeries::isMig);
    if (!named && !atOnce(byId)) {
      return List.of(new PlaceSeries(card, labels.card(all.getFirst(), false), all));
    }
    List<PlaceSeries> parts = new ArrayList<>();
    byId.forEach(
        (id, series) -> {
          boolean slice = named ? isMig(id) : !id.isEmpty();
          String plain = id.replaceAll("[^A-Za-z0-9]", "");
          String key = card.gpu() + "." + plain.substring(Math.max(0, plain.length() - ID_TAIL));
          parts.add(
              new PlaceSeries(
                  slice ? new Place(card.node(), key) : card,
                  labels.card(series.getFirst(), slice),
                  series));
        });
    return parts;
  }

  private static boolean isMig(String id) {
    return id.startsWith("MIG-");
  }

  /** Whether two of the ids are there at one time, unlike a card and its replacement. */
  private static boolean atOnce(Map<String, List<Series>> byId) {
    if (byId.size() < 2) {
      return false;
    }
    List<Window> times =
        byId.entrySet().stream()
            .filter(entry -> !entry.getKey().isEmpty())
            .flatMap(
                entry ->
                    entry.getValue().stream()
                        .map(Series::samples)
                        .filter(samples -> !samples.isEmpty())
                        .map(
                            samples ->
                                new Window(samples.time(0), samples.time(samples.size() - 1)))
                        .reduce(Window::span)
                        .stream())
            .sorted(Comparator.comparingLong(Window::first))
            .toList();
    return IntStream.range(1, times.size())
        .anyMatch(i -> times.get(i).first() <= times.get(i - 1).last());
  }
}
