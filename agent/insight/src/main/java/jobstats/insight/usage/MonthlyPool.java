package jobstats.insight.usage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.capacity.ClusterNodes;
import jobstats.insight.capacity.Hardware;
import jobstats.insight.capacity.Supply;

/**
 * One partition or one GPU model of a cluster, month by month.
 *
 * @param key {@link UsageKey#PARTITION} or {@link UsageKey#GPU_MODEL}
 */
public record MonthlyPool(String cluster, UsageKey key, String name, List<Month> months) {
  /** {@code hours} is the length of its part in the period, up to now. */
  public record Month(String name, double hours, Resource cores, Resource cards) {}

  /** {@code capacity} is in hours, and empty if it is unknown. */
  public record Resource(OptionalDouble capacity, ResourceLoad load) {
    /** A capacity that the jobs exceed is not theirs. */
    static Resource of(Optional<Double> capacity, ResourceLoad load) {
      return new Resource(
          capacity.stream().mapToDouble(hours -> Math.max(0, hours)).filter(load::fitsIn).findAny(),
          load);
    }
  }

  /** The GPU models, and then the partitions: those of {@code partitions}, or without any all. */
  static List<MonthlyPool> of(
      ClusterNodes nodes, List<String> partitions, UsageTally tally, long now) {
    Builder builder = new Builder(nodes, tally, now);
    List<MonthlyPool> pools = new ArrayList<>();
    Optional<List<Supply>> whole = builder.supply(partitions);
    Set<String> models = new TreeSet<>();
    whole.ifPresent(steps -> models.addAll(Supply.sum(steps).usable().cardsByModel().keySet()));
    Set<String> known = Set.copyOf(models);
    Set<String> names = new TreeSet<>(nodes.partitions());
    names.removeIf(
        name -> !partitions.isEmpty() && partitions.stream().noneMatch(name::equalsIgnoreCase));
    for (MonthlyDemand.Place place : builder.places) {
      models.add(place.gpuModel());
      names.add(place.partition());
    }
    models.remove("");
    for (String model : models) {
      // Without the controller, cards that accounting has no type for could be of any model.
      boolean certain =
          known.contains(model) && (nodes.knowsToday() || !model.equals(Hardware.UNTYPED));
      pools.add(builder.pool(UsageKey.GPU_MODEL, model, whole.filter(_ -> certain)));
    }
    for (String name : names) {
      pools.add(
          builder.pool(
              UsageKey.PARTITION,
              name,
              builder.supply(List.of(name)).filter(_ -> !nodes.nodes(List.of(name)).isEmpty())));
    }
    return pools;
  }

  /** One object for each month. */
  Stream<Json> json() {
    return months.stream()
        .map(
            month -> {
              Fields fields =
                  Json.object()
                      .put("cluster", cluster)
                      .put(key.key(), name)
                      .put("month", month.name())
                      .put("hours", month.hours(), 4)
                      .putOrNull("core_hours", month.cores().capacity(), 4);
              month.cores().load().putInto(fields, "core_hours");
              fields.putOrNull("card_hours", month.cards().capacity(), 4);
              month.cards().load().putInto(fields, "card_hours");
              OptionalDouble wasted = month.cards().load().knownWasted();
              return fields
                  .putOrNull(
                      "wasted_cards", wasted.stream().map(own -> own / month.hours()).findAny(), 4)
                  .build();
            });
  }

  /** Joins one cluster's supply and demand over the months that have begun. */
  private static final class Builder {
    private final ClusterNodes nodes;
    private final MonthlyDemand demand;
    private final UsagePeriod period;
    private final List<MonthlyDemand.Place> places;
    private final long[] bounds;

    Builder(ClusterNodes nodes, UsageTally tally, long now) {
      this.nodes = nodes;
      demand = tally.demand();
      period = tally.question().period();
      places =
          demand.places().stream()
              .filter(place -> place.cluster().equals(nodes.cluster()))
              .toList();
      bounds = Arrays.stream(demand.bounds()).map(time -> Math.min(time, now)).distinct().toArray();
    }

    Optional<List<Supply>> supply(List<String> partitions) {
      return nodes.supply(partitions, bounds, demand.firstStart(nodes.cluster()));
    }

    MonthlyPool pool(UsageKey key, String name, Optional<List<Supply>> supply) {
      boolean ofModel = key == UsageKey.GPU_MODEL;
      List<MonthlyDemand.Place> own =
          places.stream()
              .filter(place -> name.equals(ofModel ? place.gpuModel() : place.partition()))
              .toList();
      List<Month> months = new ArrayList<>();
      for (int i = 0; i + 1 < bounds.length; i++) {
        int month = i;
        Optional<Hardware> usable = supply.map(steps -> steps.get(month).usable());
        months.add(
            new Month(
                UsageKey.MONTH.of(period.day(bounds[i])),
                (bounds[i + 1] - bounds[i]) / 3600.0,
                Resource.of(usable.filter(_ -> !ofModel).map(Hardware::cpus), demand.cores(own, i)),
                Resource.of(
                    usable.map(
                        all -> ofModel ? all.cardsByModel().getOrDefault(name, 0.0) : all.cards()),
                    demand.cards(own, i))));
      }
      return new MonthlyPool(nodes.cluster(), key, name, months);
    }
  }
}
