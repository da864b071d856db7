package jobstats.core.series;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Makes one quantity of a place's series, which may be its parts, its alternatives or replicas.
 *
 * @param reach two samples that are nearer than this, in milliseconds, are of one scrape round
 */
record SeriesCombiner(Exporter exporter, long reach) {
  /** A load that another metric puts at this many percent is not 0. */
  private static final double CLEARLY_BUSY = 5;

  /** {@code own} picks the samples that are wanted. */
  Samples of(Quantity quantity, PlaceSeries scraped, UnaryOperator<Samples> own) {
    List<Metric> metrics = exporter.metrics().getOrDefault(quantity, List.of());
    List<List<Series>> parts = new ArrayList<>();
    for (Metric metric : metrics) {
      List<Series> copies = new ArrayList<>();
      for (Series one : scraped.series()) {
        if (exporter.isNamed(one, metric)) {
          copies.add(
              new Series(
                  one.name(),
                  one.labels(),
                  inOurUnit(one, own.apply(one.samples()), metric, quantity)));
        }
      }
      parts.add(exporter.sumOver().isEmpty() || quantity.ofGpu() ? copies : summed(copies));
    }
    if (quantity == Quantity.GPU_VIDEO_LOAD) {
      return highestOf(parts);
    }
    // In a mean, a second replica's samples would count twice.
    return quantity.reducer() == Quantity.Reducer.MEAN || parts.isEmpty()
        ? bestOf(parts, metrics, scraped.place().isPart())
        : sumOf(parts, metrics).scaled(1, quantity.most());
  }

  private static Samples inOurUnit(
      Series series, Samples samples, Metric metric, Quantity quantity) {
    return switch (metric.role()) {
      case COUNTED -> samples.constant(1);
      case DEDUCTED_ON_V2 ->
          series.label("cgroup").contains("slurmstepd.scope")
              ? samples.scaled(metric.scale(), quantity.most()).negated()
              : Samples.NONE;
      default -> samples.scaled(metric.scale(), quantity.most());
    };
  }

  /** A GPU has several video engines, each with a series of its own. */
  private static Samples highestOf(List<List<Series>> engines) {
    SortedMap<Long, Double> highest = new TreeMap<>();
    for (Series engine : engines.stream().flatMap(List::stream).toList()) {
      for (int i = 0; i < engine.samples().size(); i++) {
        highest.merge(engine.samples().time(i), engine.samples().value(i), Math::max);
      }
    }
    Samples.Builder samples = new Samples.Builder(highest.size());
    highest.forEach(samples::add);
    return samples.take();
  }

  /** One series for each replica, with the sum over its cores. */
  private List<Series> summed(List<Series> copies) {
    Map<Map<String, String>, Series> sums = new LinkedHashMap<>();
    copies.stream()
        .sorted(Comparator.comparingInt(series -> -series.samples().size()))
        .forEach(
            series -> {
              Map<String, String> rest = new HashMap<>(series.labels());
              exporter.sumOver().forEach(rest::remove);
              sums.merge(
                  rest,
                  new Series(series.name(), rest, series.samples()),
                  (sum, core) ->
                      new Series(
                          sum.name(), rest, sum.samples().plus(core.samples(), reach, true)));
            });
    return List.copyOf(sums.values());
  }

  /** The first metric, with gaps filled from the others. A card's stuck 0 is ignored. */
  private Samples bestOf(List<List<Series>> alternatives, List<Metric> metrics, boolean part) {
    Samples ofCard = Samples.NONE;
    Samples best = Samples.NONE;
    for (int i = 0; i < alternatives.size(); i++) {
      if (metrics.get(i).role() == Metric.Role.OF_CARD) {
        ofCard = merged(alternatives.get(i));
      } else if (!alternatives.get(i).isEmpty()) {
        best = best.filledFrom(merged(alternatives.get(i)), reach);
      }
    }
    if (part) {
      return best.isEmpty() && ofCard.peak() > 0 ? ofCard : best;
    }
    if (best.isEmpty()) {
      return ofCard;
    }
    return ofCard.peak() == 0 && best.peak() >= CLEARLY_BUSY
        ? best
        : ofCard.filledFrom(best, reach);
  }

  /** Adds the parts for each replica, and keeps all sums, as any may hold the peak. */
  private Samples sumOf(List<List<Series>> parts, List<Metric> metrics) {
    List<Samples> sums = new ArrayList<>();
    for (Series first : parts.getFirst()) {
      Samples sum = first.samples();
      for (int i = 1; i < parts.size(); i++) {
        List<Series> copies = parts.get(i);
        List<Series> twin =
            copies.size() < 2
                ? copies
                : copies.stream().filter(s -> s.labels().equals(first.labels())).toList();
        sum = sum.plus(merged(twin.isEmpty() ? copies : twin), reach, metrics.get(i).optional());
      }
      sums.add(sum);
    }
    return Samples.merged(sums, 0);
  }

  private Samples merged(List<Series> copies) {
    return copies.size() == 1
        ? copies.getFirst().samples()
        : Samples.merged(copies.stream().map(Series::samples).toList(), reach);
  }
}
