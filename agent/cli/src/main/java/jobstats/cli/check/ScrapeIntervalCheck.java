package jobstats.cli.check;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jobstats.core.config.Durations;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.series.Exporter;
import jobstats.core.series.KnownExporters;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;

/** The exporters are scraped now as often as {@code sampling_period} says. */
final class ScrapeIntervalCheck implements Check {
  private static final double TOLERANCE = 1.2;
  private static final int SOME_TARGETS = 20;
  private static final Duration LOOK = Duration.ofHours(1);

  @Override
  public List<CheckResult> run(Inspection inspection) {
    PrometheusConfig config = inspection.config().prometheus();
    Map<String, Duration> intervals = new TreeMap<>();
    Selector usualPorts =
        Selector.named(List.of("up"))
            .matches("instance", ".*:(" + String.join("|", KnownExporters.NODE_PORTS) + ")");
    List<Series> ours = inspection.current(Selector.named(List.of(NodeMetric.NODE_TIME)));
    presentInterval(inspection, ours.isEmpty() ? inspection.current(usualPorts) : ours)
        .ifPresent(interval -> intervals.put("the CPU exporter", interval));
    for (Row row : intervals.isEmpty() ? inspection.rows() : inspection.recentRows()) {
      for (Exporter exporter : config.exporters()) {
        inspection.sightings(row.job()).stream()
            .filter(sighting -> sighting.exporter().equals(exporter))
            .findFirst()
            .flatMap(sighting -> interval(inspection, row.job(), sighting))
            .ifPresent(interval -> intervals.put(exporter.name(), interval));
      }
    }
    // The slowest exporter decides when a job's data is complete.
    return intervals.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(slowest -> finding(slowest.getKey(), slowest.getValue(), config.samplingPeriod()))
        .stream()
        .toList();
  }

  private static Optional<Duration> interval(
      Inspection inspection, Job job, Absence.Sighting sighting) {
    Prometheus prometheus = inspection.prometheus();
    PrometheusConfig config = prometheus.config();
    Exporter exporter = sighting.exporter();
    Quantity quantity = exporter.metrics().keySet().stream().sorted().findFirst().orElseThrow();
    Selector selector =
        config
            .within(job.cluster(), Selector.named(exporter.metricNames(Set.of(quantity))))
            .matches(
                exporter.nodeLabel(config.nodeNames()),
                config.nodeNames().regex(Set.of(sighting.node())));
    long end = job.end() * 1000;
    List<Series> series = prometheus.samples(selector, new Window(end - LOOK.toMillis(), end));
    return presentInterval(inspection, series).or(() -> Series.latestGap(series));
  }

  /** What the server says of the series' sources, or else what their last scrapes show. */
  private static Optional<Duration> presentInterval(Inspection inspection, List<Series> series) {
    List<String> some =
        series.stream().map(one -> one.label("instance")).distinct().limit(SOME_TARGETS).toList();
    if (some.isEmpty()) {
      return Optional.empty();
    }
    Selector up = Selector.named(List.of("up")).oneOf("instance", some);
    long now = inspection.site().clock().millis();
    Window lately = new Window(now - LOOK.toMillis(), now);
    return inspection
        .targets()
        .intervalOf(series)
        .or(() -> Series.latestGap(inspection.prometheus().samples(up, lately)));
  }

  private static CheckResult finding(String exporter, Duration interval, Duration period) {
    double ratio = (double) interval.toMillis() / period.toMillis();
    String seen = exporter + " is scraped every " + Durations.format(interval);
    String differs = seen + ", but sampling_period is " + Durations.format(period);
    String fix = " Set prometheus.sampling_period to " + interval.toSeconds() + "s.";
    if (ratio > TOLERANCE) {
      return CheckResult.fault(differs + ", so complete data can look incomplete." + fix);
    }
    return ratio < 1 / TOLERANCE
        ? CheckResult.warning(differs + ", so jobs that could have a summary count as short." + fix)
        : CheckResult.pass(seen);
  }
}
