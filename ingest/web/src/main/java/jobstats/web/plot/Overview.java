package jobstats.web.plot;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Exporter;
import jobstats.core.series.Metric;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;

/** A kind with too many samples to fetch: the server takes each stretch's mean and peak. */
final class Overview {
  private final Metrics prometheus;
  private final Job job;
  private final PlotKind kind;
  private final long step;
  private final long start;
  private final int size;

  Overview(Metrics prometheus, Job job, PlotKind kind, int points) {
    this.prometheus = prometheus;
    this.job = job;
    this.kind = kind;
    long period = Math.max(1, prometheus.config().samplingPeriod().toSeconds());
    step = Math.max(2, Math.ceilDiv(job.seconds(), points * period)) * period;
    // A subquery is evaluated at the multiples of its step.
    start = Math.floorDiv(job.start() - 1, step) * step;
    size = (int) Math.ceilDiv(job.end() - start, step);
  }

  Devices fetch() {
    SortedMap<String, Devices.One> devices = new TreeMap<>();
    OptionalDouble limit = kind == PlotKind.GPU ? OptionalDouble.of(100) : OptionalDouble.empty();
    for (Exporter exporter : prometheus.config().exporters()) {
      List<Metric> metrics = exporter.metrics().getOrDefault(kind.use, List.of());
      if (!metrics.isEmpty()) {
        Expressions expressions = new Expressions(prometheus.config(), exporter, job);
        Set<String> taken =
            devices.values().stream()
                .map(one -> HostList.shortName(one.node()))
                .collect(Collectors.toSet());
        devices(expressions, metrics).stream()
            .filter(one -> !taken.contains(HostList.shortName(one.node())))
            .forEach(one -> devices.put(one.name(), one));
        limit = limit.isPresent() ? limit : limit(expressions, exporter);
      }
    }
    return new Devices(kind, (double) start, (double) step, limit, List.copyOf(devices.values()));
  }

  private List<Devices.One> devices(Expressions expressions, List<Metric> all) {
    // Adding parts at every instant is slow, and most sites lack the optional ones.
    List<Metric> metrics =
        all.stream()
            .filter(
                metric ->
                    !metric.optional()
                        || !prometheus
                            .query(expressions.used(metric, job.seconds() + 1), job.end())
                            .isEmpty())
            .toList();
    CompletableFuture<Map<List<String>, Points>> means =
        CompletableFuture.supplyAsync(
            () ->
                kind.hasMean()
                    ? steps(expressions, expressions.mean(kind.use, metrics, step))
                    : Map.of(),
            Thread::startVirtualThread);
    Map<List<String>, Points> peaks = steps(expressions, expressions.peak(kind.use, metrics, step));
    try {
      Points none = new Points(size, _ -> Double.NaN);
      return peaks.entrySet().stream()
          .map(
              entry ->
                  new Devices.One(
                      entry.getKey().getFirst(),
                      entry.getKey().getLast(),
                      means.join().getOrDefault(entry.getKey(), none),
                      entry.getValue()))
          .toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Failure failure ? failure : e;
    }
  }

  /** By node and GPU. */
  private Map<List<String>, Points> steps(Expressions expressions, String expression) {
    Map<List<String>, Points> found = new HashMap<>();
    for (Series series :
        prometheus.query(
            "(" + expression + ")[" + (size * step - 1) + "s:" + step + "s]",
            start + size * step)) {
      Samples samples = series.samples();
      found.put(
          List.of(expressions.node(series), expressions.gpu(series)),
          new Points(
              size,
              i -> {
                int index = samples.nearest((start + (i + 1) * step) * 1000, step * 500 - 1);
                return index >= 0 && isPlausible(samples.value(index))
                    ? samples.value(index)
                    : Double.NaN;
              }));
    }
    return found;
  }

  /** Exporters mark a missing reading with a negative or a huge number. */
  private boolean isPlausible(double value) {
    return value >= 0
        && value
            <= switch (kind) {
              case GPU -> 100.5;
              case CPU, GPU_POWER -> 1e5;
              case MEMORY, GPU_MEMORY -> 1e18;
            };
  }

  private OptionalDouble limit(Expressions expressions, Exporter exporter) {
    return kind.capacity.map(exporter.metrics()::get).stream()
        .flatMap(
            metrics ->
                prometheus
                    .query(expressions.capacity(metrics), job.start() + job.seconds() / 2)
                    .stream())
        .filter(series -> !series.samples().isEmpty())
        .mapToDouble(series -> series.samples().value(0))
        .filter(value -> value > 0)
        .max();
  }
}
