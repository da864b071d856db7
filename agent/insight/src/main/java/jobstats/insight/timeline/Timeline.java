package jobstats.insight.timeline;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.JobPlaces;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;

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

  /**
   * A timeline of at most {@code points} stretches, none of them shorter than a sampling period.
   */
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
    Timeline timeline = new Timeline(job, prometheus.config(), points);
    Fetch fetch = new Fetch(prometheus);
    for (Resource resource : resources) {
      fetch.tracks(
          job,
          EnumSet.of(resource.use(), resource.capacity().orElse(resource.use())),
          track -> timeline.add(resource, track));
    }
    fetch.runWhole();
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
