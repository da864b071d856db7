package jobstats.insight.timeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.JobPlaces;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;
import jobstats.insight.assessment.Share;

/** One job's use over time, in memory that does not grow with its run time. */
public final class Timeline {
  /** Over all curves, at 20 bytes each. A wider job gets fewer stretches. */
  private static final long MAX_POINTS = 2_000_000;

  private final Job job;
  private final long periodMillis;
  private final int size;
  private final JobPlaces<Map<Resource, Curve>> places;
  private final Map<Curve, Reading> counters = new HashMap<>();

  private record Reading(long time, double value) {}

  /** At most {@code points} steps, each at least one sampling period long. */
  Timeline(Job job, PrometheusConfig config, int points) {
    this.job = job;
    this.periodMillis = config.samplingPeriod().toMillis();
    this.places = new JobPlaces<>(job, config.exporters());
    long lines = 2L * job.allocation().nodes() + 3L * job.allocation().gpus();
    // With some room, so that a late scrape leaves no stretch empty.
    long byTime = job.span() * 1000 / (periodMillis + periodMillis / 10);
    this.size = Math.clamp(Math.min(byTime, MAX_POINTS / lines), 1, points);
  }

  /** The job's timeline; a {@link Failure} if the server fails. */
  public static Timeline fetch(Metrics prometheus, Job job, int points, Resource... resources) {
    Fetch fetch = new Fetch(prometheus);
    Timeline timeline = planned(fetch, job, prometheus.config(), points, resources);
    fetch.runWhole();
    return timeline;
  }

  /** A timeline that {@code fetch} fills when it runs. */
  public static Timeline planned(
      Fetch fetch, Job job, PrometheusConfig config, int points, Resource... resources) {
    Timeline timeline = new Timeline(job, config, points);
    for (Resource resource : resources) {
      fetch.tracks(
          job,
          EnumSet.of(resource.use(), resource.capacity().orElse(resource.use())),
          track -> timeline.add(resource, track));
    }
    return timeline;
  }

  public int size() {
    return size;
  }

  /** The curves that have data. */
  public synchronized SortedMap<Place, Curve> curves(Resource resource) {
    SortedMap<Place, Curve> curves = new TreeMap<>();
    places
        .chosen()
        .forEach(
            (place, own) ->
                Optional.ofNullable(own.get(resource))
                    .filter(curve -> !curve.isEmpty())
                    .ifPresent(curve -> curves.put(place, curve)));
    return curves;
  }

  /** Whether each of the job's nodes, or each of its GPUs, has a curve. */
  public boolean isWhole(Resource resource) {
    Allocation held = job.allocation();
    return curves(resource).size() >= (resource.use().ofGpu() ? held.gpus() : held.nodes());
  }

  /** Over all nodes or GPUs: a load's mean and a memory's peak, as in a summary. */
  public List<Optional<Share>> shares(Resource resource) {
    Allocation held = job.allocation();
    double usualCapacity =
        switch (resource) {
          case CPU -> held.cpus() / (double) held.nodes();
          case MEMORY -> held.memory().orElse(0) / held.nodes();
          default -> 0;
        };
    Collection<Curve> curves = curves(resource).values();
    List<Optional<Share>> shares = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Optional<Share> sum = Optional.empty();
      for (Curve curve : curves) {
        double used = resource.hasMean() ? curve.mean(i) : curve.peak(i);
        sum = Share.sum(sum, Share.of(used, curve.capacity().orElse(usualCapacity)));
      }
      shares.add(sum);
    }
    return shares;
  }

  synchronized void add(Resource resource, Track track) {
    Curve curve =
        places
            .at(track.exporter(), track.place(), () -> new EnumMap<>(Resource.class))
            .computeIfAbsent(resource, _ -> new Curve(size));
    Samples samples = track.samples();
    for (int i = 0; i < samples.size(); i++) {
      if (track.quantity() != resource.use()) {
        curve.allow(samples.value(i));
      } else if (track.quantity().reducer() == Quantity.Reducer.INCREASE) {
        addRate(curve, new Reading(samples.time(i), samples.value(i)));
      } else {
        curve.add(index(samples.time(i)), samples.value(i));
      }
    }
    if (resource == Resource.GPU) {
      curve.allow(100);
    }
  }

  /** The counter's slope, in each stretch that it spans. A gap in the samples stays a gap. */
  private void addRate(Curve curve, Reading now) {
    Reading before = counters.put(curve, now);
    if (before == null) {
      return;
    }
    long millis = now.time() - before.time();
    if (millis > 0 && millis <= 3 * periodMillis && now.value() >= before.value()) {
      for (int i = index(before.time()); i <= index(now.time() - 1); i++) {
        curve.add(i, (now.value() - before.value()) * 1000 / millis);
      }
    }
  }

  private int index(long time) {
    return Math.clamp(
        (time - job.start() * 1000) * size / Math.max(1, job.span() * 1000), 0, size - 1);
  }
}
