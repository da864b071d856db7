package jobstats.web.plot;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.series.Exporter;
import jobstats.core.series.Metric;
import jobstats.core.series.Ownership;
import jobstats.core.series.Quantity;

/** PromQL for one exporter's view of one job, with one series for each node or GPU. */
final class Expressions {
  private final PrometheusConfig config;
  private final Exporter exporter;
  private final Job job;

  private final String labels;
  private final long period;
  private final OptionalDouble most;

  /** With {@code most}, queries drop samples outside 0 to most, and are much slower. */
  Expressions(PrometheusConfig config, Exporter exporter, Job job, OptionalDouble most) {
    this.most = most;
    this.config = config;
    this.exporter = exporter;
    this.job = job;

    this.labels =
        Stream.of(
                exporter.nodeLabel(config.nodeNames()),
                "Hostname",
                "hostname",
                exporter.gpuLabels().number(),
                exporter.gpuLabels().slice(),
                exporter.gpuLabels().partition())
            .filter(label -> !label.isEmpty())
            .distinct()
            .collect(Collectors.joining(","));
    this.period = Math.max(1, config.samplingPeriod().toSeconds());
  }

  /** The mean over the last {@code step} seconds. */
  String mean(Quantity quantity, List<Metric> metrics, long step) {
    return quantity.reducer() == Quantity.Reducer.INCREASE
        ? join(
            metrics, " + ", metric -> grouped(metric, "rate(" + range(metric, step + period) + ")"))
        : join(
            metrics,
            " or ",
            metric -> grouped(metric, "avg_over_time(" + range(metric, step) + ")"));
  }

  /** The highest sample of the last {@code step} seconds. Parts are added before it is taken. */
  String peak(Quantity quantity, List<Metric> metrics, long step) {
    boolean counter = quantity.reducer() == Quantity.Reducer.INCREASE;
    if (!counter && (quantity.reducer() == Quantity.Reducer.MEAN || metrics.size() == 1)) {
      return join(
          metrics, " or ", metric -> grouped(metric, "max_over_time(" + range(metric, step) + ")"));
    }
    String each =
        sum(
            metrics,
            metric ->
                scaled(
                    metric,
                    counter ? "irate(" + range(metric, 3 * period) + ")" : instant(metric)));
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
      String orAlone = metric.optional() ? " or " + total : "";
      total = "(" + total + " + " + term.apply(metric) + orAlone + ")";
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
        + (exporter.ownership() instanceof Ownership.Value || most.isPresent() ? "s:" + period : "")
        + "s]";
  }

  private String instant(Metric metric) {
    String plausible =
        most.isEmpty()
            ? selector(metric)
            : "(" + selector(metric) + " >= 0 <= " + most.getAsDouble() / metric.scale() + ")";
    if (!(exporter.ownership() instanceof Ownership.Value(String ownerMetric))) {
      return plausible;
    }
    String owner = selector(List.of(ownerMetric));
    return "(%s and on (%s) (%s == %s))".formatted(plausible, labels, owner, job.rawId());
  }

  private String selector(Metric metric) {
    return selector(exporter.prefixes().stream().map(prefix -> prefix + metric.name()).toList());
  }

  private String selector(List<String> names) {
    return config.seriesOf(List.of(job), exporter, names).toString();
  }
}
