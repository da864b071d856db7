package jobstats.core.series;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import jobstats.core.job.Job;

/** Turns the series of one exporter into each job's own tracks, with every sample counted once. */
public final class Attribution {
  private final Exporter exporter;
  private final Set<Quantity> wanted;
  private final NodeNames nodeNames;

  /** Two samples that are nearer than this, in milliseconds, are of one scrape round. */
  private final long reach;

  public Attribution(
      Exporter exporter, Set<Quantity> wanted, NodeNames nodeNames, Duration samplingPeriod) {
    this.exporter = exporter;
    this.wanted = wanted;
    this.nodeNames = nodeNames;
    this.reach = samplingPeriod.toMillis() / 2;
  }

  /** Gives {@code sink} what {@code answer} holds of each job within {@code window}. */
  public void attribute(List<Series> answer, List<Job> jobs, Window window, Consumer<Track> sink) {
    if (exporter.ownerMetric().isPresent()) {
      byPlace(answer).forEach((place, series) -> byOwner(place, series, jobs, window, sink));
      return;
    }
    Map<String, List<Series>> byId = new HashMap<>();
    for (Series series : answer) {
      byId.computeIfAbsent(series.label(exporter.jobLabel()), _ -> new ArrayList<>()).add(series);
    }
    for (Job job : jobs) {
      List<Series> own = new ArrayList<>(byId.getOrDefault(Long.toString(job.rawId()), List.of()));
      job.sluid().ifPresent(sluid -> own.addAll(byId.getOrDefault(sluid, List.of())));
      Window part = window.overlap(Window.of(job));
      byPlace(own).forEach((place, series) -> byLabel(place, series, job, part, sink));
    }
  }

  private void byLabel(
      Place place, List<Series> series, Job job, Window part, Consumer<Track> sink) {
    Window telling = CounterOrigin.telling(job, 2 * reach);
    Samples counter =
        place.isGpu() || job.resized()
            ? Samples.NONE
            : samples(
                Quantity.CPU_SECONDS, series, s -> s.between(telling.first(), telling.last()));
    CounterOrigin origin = CounterOrigin.of(job, counter, 2 * reach);
    long first = Math.max(part.first(), origin.first());
    emit(job, place, series, s -> s.between(first, part.last()), origin.inherited(), sink);
  }

  private void byOwner(
      Place place, List<Series> series, List<Job> jobs, Window window, Consumer<Track> sink) {
    List<Samples> copies =
        series.stream()
            .filter(s -> s.name().equals(exporter.ownerMetric().orElseThrow()))
            .map(Series::samples)
            .toList();
    Samples owners = Samples.merged(copies, 0);
    Set<Long> ids = new HashSet<>();
    for (int i = 0; i < owners.size(); i++) {
      ids.add((long) owners.value(i));
    }
    for (Job job : jobs) {
      if (ids.contains(job.rawId())) {
        Window part = window.overlap(Window.of(job));
        LongPredicate owned =
            time -> {
              int owner = owners.nearest(time, reach);
              return owner >= 0 && (long) owners.value(owner) == job.rawId();
            };
        emit(
            job,
            place,
            series,
            s -> s.between(part.first(), part.last()).where(owned),
            job.resized(),
            sink);
      }
    }
  }

  private Map<Place, List<Series>> byPlace(List<Series> all) {
    Map<Place, List<Series>> places = new HashMap<>();
    for (Series series : all) {
      places
          .computeIfAbsent(exporter.placeOf(series, nodeNames), _ -> new ArrayList<>())
          .add(series);
    }
    return places;
  }

  private void emit(
      Job job,
      Place place,
      List<Series> series,
      UnaryOperator<Samples> own,
      boolean inherited,
      Consumer<Track> sink) {
    String model = series.getFirst().label(exporter.gpuLabels().model());
    for (Quantity quantity : wanted) {
      Samples samples =
          quantity.ofGpu() == place.isGpu() ? samples(quantity, series, own) : Samples.NONE;
      if (!samples.isEmpty() && !place.node().isEmpty()) {
        sink.accept(new Track(job, exporter.name(), place, model, quantity, samples, inherited));
      }
    }
  }

  private Samples samples(Quantity quantity, List<Series> series, UnaryOperator<Samples> own) {
    List<Metric> metrics = exporter.metrics().getOrDefault(quantity, List.of());
    List<List<Series>> parts = new ArrayList<>();
    for (Metric metric : metrics) {
      List<Series> copies = new ArrayList<>();
      for (Series one : series) {
        if (exporter.isNamed(one, metric)) {
          copies.add(
              new Series(
                  one.name(),
                  one.labels(),
                  own.apply(one.samples()).scaled(metric.scale(), quantity.most())));
        }
      }
      parts.add(copies);
    }
    // In a mean, a second replica's samples would count twice.
    return quantity.reducer() == Quantity.Reducer.MEAN || parts.isEmpty()
        ? bestOf(parts)
        : sumOf(parts, metrics);
  }

  private Samples bestOf(List<List<Series>> alternatives) {
    Samples best = Samples.NONE;
    for (List<Series> copies : alternatives) {
      if (!copies.isEmpty()) {
        best = best.filledFrom(merged(copies), reach);
      }
    }
    return best;
  }

  /**
   * Parts are added within each replica, and every replica's sums are kept: any may hold the peak.
   */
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
