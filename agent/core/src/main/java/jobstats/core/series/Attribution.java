package jobstats.core.series;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;

/** Turns the series of one exporter into each job's own tracks, with every sample counted once. */
public final class Attribution {
  private final Exporter exporter;
  private final Set<Quantity> wanted;
  private final NodeNames nodeNames;
  private final SeriesCombiner combination;

  /** Two samples that are nearer than this, in milliseconds, are of one scrape round. */
  private final long reach;

  public Attribution(
      Exporter exporter, Set<Quantity> wanted, NodeNames nodeNames, Duration samplingPeriod) {
    this.exporter = exporter;
    this.wanted = wanted;
    this.nodeNames = nodeNames;
    this.reach = samplingPeriod.toMillis() / 2;
    this.combination = new SeriesCombiner(exporter, reach);
  }

  /** Gives {@code sink} what {@code answer} holds of each job within {@code window}. */
  public void attribute(List<Series> answer, List<Job> jobs, Window window, Consumer<Track> sink) {
    switch (exporter.ownership()) {
      case Ownership.Labelled label -> {
        Map<String, List<Series>> byId = byId(answer, label);
        for (Job job : jobs) {
          Window part = window.overlap(Window.of(job));
          withoutSlicedCards(places(own(job, byId)))
              .forEach(place -> byLabel(place, job, part, sink));
        }
      }
      case Ownership.Value(String metric) ->
          withoutSlicedCards(places(answer))
              .forEach(gpu -> byValue(gpu, metric, jobs, window, sink));
      case Ownership.Flag flag -> byFlags(answer, flag, jobs, window, sink);
    }
  }

  private void byLabel(PlaceSeries place, Job job, Window part, Consumer<Track> sink) {
    Window aroundStart = CounterOrigin.aroundStart(job, 2 * reach);
    Samples counter =
        place.place().isGpu() || job.resized()
            ? Samples.NONE
            : samples(
                Quantity.CPU_SECONDS,
                job,
                place,
                s -> s.between(aroundStart.first(), aroundStart.last()));
    CounterOrigin origin = CounterOrigin.of(job, counter, 2 * reach);
    long first = Math.max(part.first(), origin.first());
    emit(job, place, s -> s.between(first, part.last()), origin.inherited(), sink);
  }

  private void byValue(
      PlaceSeries gpu, String metric, List<Job> jobs, Window window, Consumer<Track> sink) {
    Samples owners =
        Samples.merged(
            gpu.series().stream()
                .filter(s -> s.name().equals(metric))
                .map(Series::samples)
                .toList(),
            0);
    Set<Long> ids = new HashSet<>();
    for (int i = 0; i < owners.size(); i++) {
      ids.add((long) owners.value(i));
    }
    for (Job job : jobs) {
      if (ids.contains(job.rawId())) {
        LongPredicate owned =
            time -> {
              int owner = owners.nearest(time, reach);
              return owner >= 0 && (long) owners.value(owner) == job.rawId();
            };
        emitWhile(owned, job, gpu, window, sink);
      }
    }
  }

  private void byFlags(
      List<Series> answer,
      Ownership.Flag flag,
      List<Job> jobs,
      Window window,
      Consumer<Track> sink) {
    Map<Boolean, List<Series>> isFlag =
        answer.stream()
            .collect(Collectors.partitioningBy(series -> series.name().equals(flag.metric())));
    Map<String, List<Series>> flags = byId(isFlag.getOrDefault(true, List.of()), flag.job());
    Map<String, List<PlaceSeries>> byNode =
        places(isFlag.getOrDefault(false, List.of())).stream()
            .collect(Collectors.groupingBy(gpu -> HostList.shortName(gpu.place().node())));
    for (Job job : jobs) {
      Map<PlaceSeries, List<Samples>> held = new HashMap<>();
      for (Series one : own(job, flags)) {
        String node = HostList.shortName(nodeNames.of(one, nodeNames.label()));
        flagged(one, byNode.getOrDefault(node, List.of()))
            .ifPresent(gpu -> held.computeIfAbsent(gpu, _ -> new ArrayList<>()).add(one.samples()));
      }
      held.forEach(
          (gpu, copies) -> {
            Samples raised = Samples.merged(copies, 0);
            // The two exporters are scraped at different moments.
            LongPredicate owned =
                time -> {
                  int near = raised.nearest(time, 2 * reach);
                  return near >= 0 && raised.value(near) > 0;
                };
            emitWhile(owned, job, gpu, window, sink);
          });
    }
  }

  /** By its UUID where the exporter knows that, as CEEMS numbers slices and cards in one row. */
  private Optional<PlaceSeries> flagged(Series flag, List<PlaceSeries> gpus) {
    GpuLabels labels = exporter.gpuLabels();
    // Older releases put the slice after the UUID.
    String[] id = GpuLabels.CEEMS.idOf(flag).split("/", 2);
    String part = id.length > 1 ? id[1] : GpuLabels.CEEMS.sliceOf(flag);
    List<PlaceSeries> card =
        gpus.stream()
            .filter(gpu -> !id[0].isEmpty() && labels.idOf(gpu.series().getFirst()).equals(id[0]))
            .toList();
    if (card.isEmpty()) {
      String index = flag.label(GpuLabels.CEEMS.number());
      card =
          gpus.stream()
              .filter(gpu -> gpu.series().getFirst().label(labels.number()).equals(index))
              .toList();
    }
    return card.size() == 1 && !card.getFirst().place().isPart()
        ? Optional.of(card.getFirst())
        : card.stream()
            .filter(gpu -> labels.partOf(gpu.series().getFirst()).equals(part))
            .findFirst();
  }

  private List<PlaceSeries> places(List<Series> series) {
    return PlaceSeries.of(series, exporter, nodeNames);
  }

  /** Drops the series of a whole card in MIG mode, which can carry a slice's job id. */
  private List<PlaceSeries> withoutSlicedCards(List<PlaceSeries> places) {
    if (places.size() < 2 || exporter.gpuLabels().slice().isEmpty()) {
      return places;
    }
    Set<Place> sliced =
        places.stream()
            .filter(one -> one.card().divided())
            .map(one -> new Place(one.place().node(), one.card().id()))
            .collect(Collectors.toSet());
    return places.stream().filter(one -> !sliced.contains(one.place())).toList();
  }

  private static Map<String, List<Series>> byId(List<Series> all, Ownership.Labelled label) {
    Map<String, List<Series>> byId = new HashMap<>();
    for (Series series : all) {
      byId.computeIfAbsent(label.idOf(series), _ -> new ArrayList<>()).add(series);
    }
    return byId;
  }

  private static List<Series> own(Job job, Map<String, List<Series>> byId) {
    List<Series> own = new ArrayList<>(byId.getOrDefault(Long.toString(job.rawId()), List.of()));
    job.sluid().ifPresent(sluid -> own.addAll(byId.getOrDefault(sluid, List.of())));
    return own;
  }

  private void emitWhile(
      LongPredicate owned, Job job, PlaceSeries gpu, Window window, Consumer<Track> sink) {
    Window part = window.overlap(Window.of(job));
    emit(job, gpu, s -> s.between(part.first(), part.last()).where(owned), job.resized(), sink);
  }

  private void emit(
      Job job,
      PlaceSeries scraped,
      UnaryOperator<Samples> own,
      boolean inherited,
      Consumer<Track> sink) {
    Place place = scraped.place();
    for (Quantity quantity : wanted) {
      Samples samples =
          quantity.ofGpu() == place.isGpu() ? samples(quantity, job, scraped, own) : Samples.NONE;
      if (!samples.isEmpty() && !place.node().isEmpty()) {
        sink.accept(
            new Track(job, exporter.name(), place, scraped.card(), quantity, samples, inherited));
      }
    }
  }

  private Samples samples(
      Quantity quantity, Job job, PlaceSeries scraped, UnaryOperator<Samples> own) {
    Samples samples = combination.of(quantity, scraped, own);
    return quantity == Quantity.CPU_SECONDS
        ? CounterGlitches.without(samples, job.allocation().cpus())
        : samples;
  }
}
