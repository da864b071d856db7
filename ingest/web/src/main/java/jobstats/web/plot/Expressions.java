package jobstats.web.plot;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.series.Exporter;
import jobstats.core.series.Metric;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;

/** PromQL for one exporter's view of one job, with one series for each node or GPU. */
final class Expressions {
  private final PrometheusConfig config;
  private final Exporter exporter;
  private final Job job;
  private final String nodeLabel;
  private final String labels;
  private final long period;

  Expressions(PrometheusConfig config, Exporter exporter, Job job) {
    this.config = config;
    this.exporter = exporter;
    this.job = job;
    this.nodeLabel = exporter.nodeLabel().orElse(config.nodeNames().label());
    this.labels =
        Stream.of(
                nodeLabel,
                "Hostname",
                "hostname",
                exporter.gpuLabels().number(),
                exporter.gpuLabels().slice())
            .filter(label -> !label.isEmpty())
            .distinct()
            .collect(Collectors.joining(","));
    this.period = Math.max(1, config.samplingPeriod().toSeconds());
  }

  String node(Series series) {
    return config.nodeNames().of(series, nodeLabel);
  }

  String gpu(Series series) {
    String slice = series.label(exporter.gpuLabels().slice());
    return series.label(exporter.gpuLabels().number()) + (slice.isEmpty() ? "" : "." + slice);
  }

  /** The mean over the last {@code step} seconds. */
  String mean(Quantity quantity, List<Metric> metrics, long step) {
    return quantity == Quantity.CPU_SECONDS
        ? join(
            metrics,
            " + ",
            metric -> grouped(metric, "rate(" + selector(metric) + "[" + (step + period) + "s])"))
        : join(
            metrics,
            " or ",
            metric -> grouped(metric, "avg_over_time(" + range(metric, step) + ")"));
  }

  /** The highest sample of the last {@code step} seconds. Parts are added before it is taken. */
  String peak(Quantity quantity, List<Metric> metrics, long step) {
    boolean alternatives = quantity == Quantity.GPU_LOAD || quantity == Quantity.GPU_POWER;
    if (quantity != Quantity.CPU_SECONDS && (alternatives || metrics.size() == 1)) {
      return join(
          metrics, " or ", metric -> grouped(metric, "max_over_time(" + range(metric, step) + ")"));
    }
    String each =
        sum(
            metrics,
            metric ->
                scaled(
                    metric,
                    quantity == Quantity.CPU_SECONDS
                        ? "irate(" + selector(metric) + "[" + 3 * period + "s])"
                        : instant(metric)));
    return "max by (" + labels + ") (max_over_time((" + each + ")[" + step + "s:" + period + "s]))";
  }

  /** The largest capacity of any device. A cgroup without a limit exports nearly 2^63. */
  String capacity(List<Metric> metrics) {
    return "max((" + sum(metrics, metric -> scaled(metric, instant(metric))) + ") < 1e18)";
  }

  /** Has a value if the metric was ever above 0 in the last {@code seconds}. */
  String used(Metric metric, long seconds) {
    return "max(max_over_time(" + selector(metric) + "[" + seconds + "s])) > 0";
  }

  private static String sum(List<Metric> metrics, Function<Metric, String> term) {
    String total = term.apply(metrics.getFirst());
    for (Metric metric : metrics.subList(1, metrics.size())) {
      total =
          "("
              + total
              + " + "
              + term.apply(metric)
              + (metric.optional() ? " or " + total : "")
              + ")";
    }
    return total;
  }

  private static String join(List<Metric> metrics, String operator, Function<Metric, String> term) {
    return metrics.stream().map(term).collect(Collectors.joining(operator));
  }

  private String grouped(Metric metric, String expression) {
    return scaled(metric, "max by (" + labels + ") (" + expression + ")");
  }

  private static String scaled(Metric metric, String expression) {
    return metric.scale() == 1 ? expression : "(" + expression + " * " + metric.scale() + ")";
  }

  private String range(Metric metric, long step) {
    return instant(metric)
        + "["
        + step
        + (exporter.ownerMetric().isPresent() ? "s:" + period : "")
        + "s]";
  }

  private String instant(Metric metric) {
    return exporter
        .ownerMetric()
        .map(
            owner ->
                "("
                    + selector(metric)
                    + " and on ("
                    + labels
                    + ") ("
                    + selector(List.of(owner))
                    + " == "
                    + job.rawId()
                    + "))")
        .orElseGet(() -> selector(metric));
  }

  private String selector(Metric metric) {
    return selector(exporter.prefixes().stream().map(prefix -> prefix + metric.name()).toList());
  }

  private String selector(List<String> names) {
    Selector selector = config.within(job.cluster(), Selector.named(names));
    for (Map.Entry<String, String> match : new TreeMap<>(exporter.match()).entrySet()) {
      selector = selector.is(match.getKey(), match.getValue());
    }
    return (exporter.ownerMetric().isPresent()
            ? selector.matches(nodeLabel, config.nodeNames().regex(Set.copyOf(job.nodes())))
            : selector.oneOf(
                exporter.jobLabel(),
                Stream.concat(Stream.of(Long.toString(job.rawId())), job.sluid().stream())
                    .toList()))
        .toString();
  }
}
