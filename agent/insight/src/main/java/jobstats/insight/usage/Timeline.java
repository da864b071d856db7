package jobstats.insight.usage;

import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Exporter;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;

/**
 * One job's use over time, in memory that does not grow with its run time. Give {@link #add} to
 * {@link Fetch#tracks}, or call {@link #fetch}.
 */
public final class Timeline {
  /** Over all curves, at 20 bytes each. A wider job gets fewer stretches. */
  private static final long MAX_POINTS = 2_000_000;

  private final Job job;
  private final long periodMillis;
  private final int size;
  private final List<String> exporters;
  private final Map<Key, Curve> curves = new HashMap<>();
  private final Map<Key, Reading> counters = new HashMap<>();

  /** A curve and what it is of. {@code gpu} is empty for a resource of the node. */
  public record Line(Resource resource, String node, String gpu, Curve curve) {}

  private record Key(String exporter, Resource resource, String node, String gpu) {}

  private record Reading(long time, double value) {}

  /**
   * A timeline of at most {@code points} stretches, none of them shorter than a sampling period.
   */
  public Timeline(Job job, PrometheusConfig config, int points) {
    this(
        job,
        config.samplingPeriod(),
        config.exporters().stream().map(Exporter::name).toList(),
        points);
  }

  /** Where several of {@code exporters} have data for a node, the first one counts. */
  public Timeline(Job job, Duration samplingPeriod, List<String> exporters, int points) {
    this.job = job;
    this.periodMillis = samplingPeriod.toMillis();
    this.exporters = exporters;
    long lines = 2L * job.allocation().nodes() + 3L * job.allocation().gpus();
    // With some room, so that a late scrape leaves no stretch empty.
    long byTime = job.seconds() * 1000 / (periodMillis + periodMillis / 10);
    this.size = Math.clamp(Math.min(byTime, MAX_POINTS / lines), 1, points);
  }

  /** The job's timeline of every resource; a {@link Failure} if the server fails. */
  public static Timeline fetch(Metrics prometheus, Job job, int points) {
    Timeline timeline = new Timeline(job, prometheus.config(), points);
    Failure failure =
        new Fetch(prometheus)
            .tracks(List.of(job), EnumSet.allOf(Quantity.class), timeline::add)
            .run()
            .get(job);
    if (failure != null) {
      throw failure;
    }
    return timeline;
  }

  public int size() {
    return size;
  }

  /** When a stretch begins, in milliseconds since 1970. At {@link #size}, the job's end. */
  public long time(int index) {
    return job.start() * 1000 + job.seconds() * 1000 * index / size;
  }

  public synchronized void add(Track track) {
    Resource resource = Resource.of(track.quantity());
    Key key = new Key(track.exporter(), resource, track.node(), track.gpu());
    Curve curve = curves.computeIfAbsent(key, _ -> new Curve(size));
    Samples samples = track.samples();
    for (int i = 0; i < samples.size(); i++) {
      if (!resource.isUse(track.quantity())) {
        curve.allow(samples.value(i));
      } else if (resource == Resource.CPU) {
        addRate(key, curve, new Reading(samples.time(i), samples.value(i)));
      } else {
        curve.add(index(samples.time(i)), samples.value(i));
      }
    }
    if (resource == Resource.GPU) {
      curve.allow(100);
    }
  }

  /** The curves that have data, by node and then GPU. */
  public synchronized List<Line> lines(Resource resource) {
    Map<String, String> exporterOfNode = new HashMap<>();
    return curves.entrySet().stream()
        .filter(entry -> entry.getKey().resource() == resource && !entry.getValue().isEmpty())
        .sorted(Comparator.comparingInt(entry -> exporters.indexOf(entry.getKey().exporter())))
        .filter(
            entry ->
                exporterOfNode
                    .computeIfAbsent(
                        HostList.shortName(entry.getKey().node()), _ -> entry.getKey().exporter())
                    .equals(entry.getKey().exporter()))
        .map(
            entry ->
                new Line(resource, entry.getKey().node(), entry.getKey().gpu(), entry.getValue()))
        .sorted(Comparator.comparing(Line::node).thenComparing(Line::gpu))
        .toList();
  }

  /** The counter's slope, in each stretch that it spans. A gap in the samples stays a gap. */
  private void addRate(Key key, Curve curve, Reading now) {
    Reading before = counters.put(key, now);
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
        (time - job.start() * 1000) * size / Math.max(1, job.seconds() * 1000), 0, size - 1);
  }
}
