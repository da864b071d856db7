package jobstats.web.plot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.process.Background;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Exporter;
import jobstats.core.series.JobPlaces;
import jobstats.core.series.Metric;
import jobstats.core.series.Ownership;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import jobstats.insight.timeline.Resource;

/** A plot with too many samples to fetch: the server takes each stretch's mean and peak. */
final class AggregatedPlot {
  /** No node has more cores. */
  private static final double MOST_CORES = 4096;

  private final Metrics prometheus;
  private final Job job;
  private final Resource kind;
  private final Quantity use;
  private final long step;
  private final long start;
  private final int size;

  AggregatedPlot(Metrics prometheus, Job job, Resource kind, int points) {
    this.prometheus = prometheus;
    this.job = job;
    this.kind = kind;
    this.use = kind.use();
    long period = Math.max(1, prometheus.config().samplingPeriod().toSeconds());
    step = Math.max(2, Math.ceilDiv(job.span(), points * period)) * period;
    // A subquery is evaluated at the multiples of its step.
    start = Math.floorDiv(job.start() - 1, step) * step;
    size = (int) Math.ceilDiv(job.end() - start, step);
  }

  /** Whether the site's series need no more than these expressions do. */
  static boolean suits(PrometheusConfig config, Resource kind) {
    return config.exporters().stream()
        .filter(exporter -> exporter.metrics().containsKey(kind.use()))
        .allMatch(
            exporter ->
                !(exporter.ownership() instanceof Ownership.Flag
                        || exporter.ownership() instanceof Ownership.CgroupPath)
                    && (kind.use().ofGpu() || exporter.sumOver().isEmpty()));
  }

  Devices fetch() {
    PrometheusConfig config = prometheus.config();
    JobPlaces<Devices.One> places = new JobPlaces<>(job, config.exporters());
    OptionalDouble limit = kind == Resource.GPU ? OptionalDouble.of(100) : OptionalDouble.empty();
    for (Exporter exporter : config.exporters()) {
      if (exporter.metrics().containsKey(use)) {
        Expressions plain = new Expressions(config, exporter, job, OptionalDouble.empty());
        List<Devices.One> devices = devices(exporter, plain);
        if (devices.stream().anyMatch(this::isSpoilt)) {
          devices =
              devices(
                  exporter, new Expressions(config, exporter, job, OptionalDouble.of(use.most())));
        }
        devices.forEach(one -> places.at(exporter.name(), one.place(), () -> one));
        limit = limit.isPresent() ? limit : limit(plain, exporter);
      }
    }
    List<Devices.One> chosen = new ArrayList<>();
    places
        .chosen()
        .forEach((place, one) -> chosen.add(new Devices.One(place, one.mean(), one.peak())));
    return new Devices(kind, (double) start, (double) step, limit, chosen);
  }

  private List<Devices.One> devices(Exporter exporter, Expressions expressions) {
    // Adding parts at every instant is slow, and most sites lack the optional ones.
    List<Metric> metrics =
        exporter.metrics().getOrDefault(use, List.of()).stream()
            .filter(
                metric ->
                    !metric.optional()
                        || !prometheus
                            .query(expressions.used(metric, job.span() + 1), job.end())
                            .isEmpty())
            .toList();
    Background<Map<Place, Points>> means =
        Background.start(
            () ->
                kind.hasMean() ? steps(exporter, expressions.mean(use, metrics, step)) : Map.of());
    Points none = new Points(size, _ -> Double.NaN);
    List<Devices.One> all = new ArrayList<>();
    steps(exporter, expressions.peak(use, metrics, step))
        .forEach(
            (place, peak) ->
                all.add(new Devices.One(place, means.get().getOrDefault(place, none), peak)));
    return all;
  }

  private Map<Place, Points> steps(Exporter exporter, String expression) {
    Map<Place, Points> found = new HashMap<>();
    for (Series series :
        prometheus.query(
            "(" + expression + ")[" + (size * step - 1) + "s:" + step + "s]",
            start + size * step)) {
      Samples samples = series.samples();
      found.put(
          exporter.placeOf(series, prometheus.config().nodeNames()),
          new Points(
              size,
              i -> {
                int index = samples.nearest((start + (i + 1) * step) * 1000, step * 500 - 1);
                return index >= 0 ? samples.value(index) : Double.NaN;
              }));
    }
    return found;
  }

  /** Whether a stretch holds an exporter's marker for a missing reading: negative, huge or NaN. */
  private boolean isSpoilt(Devices.One one) {
    double most = kind == Resource.CPU ? MOST_CORES : use.most();
    boolean averaged = use.reducer() == Quantity.Reducer.MEAN;
    return IntStream.range(0, size)
        .anyMatch(
            i ->
                one.peak().at(i) > most
                    || one.peak().at(i) < 0
                    || one.mean().at(i) < 0
                    || (averaged
                        && Double.isNaN(one.peak().at(i)) != Double.isNaN(one.mean().at(i))));
  }

  private OptionalDouble limit(Expressions expressions, Exporter exporter) {
    return kind.capacity().map(exporter.metrics()::get).stream()
        .flatMap(
            metrics ->
                prometheus
                    .query(expressions.capacity(metrics), job.start() + job.span() / 2)
                    .stream())
        .filter(series -> !series.samples().isEmpty())
        .mapToDouble(series -> series.samples().value(0))
        .filter(value -> value > 0)
        .max();
  }
}
