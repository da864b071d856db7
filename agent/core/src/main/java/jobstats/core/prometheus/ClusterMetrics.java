package jobstats.core.prometheus;

import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Gauge;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Enumeration;
import java.util.stream.Stream;

/** A service's own metrics, each with the label {@code cluster} first. */
public final class ClusterMetrics {
  public static final String CONTENT_TYPE = TextFormat.CONTENT_TYPE_004;

  private final CollectorRegistry registry = new CollectorRegistry();
  private final String prefix;

  public ClusterMetrics(String prefix) {
    this.prefix = prefix;
  }

  public Gauge gauge(String name, String help) {
    return Gauge.build(prefix + name, help).labelNames("cluster").register(registry);
  }

  public Counter counter(String name, String help, String... moreLabels) {
    return Counter.build(prefix + name, help)
        .labelNames(
            Stream.concat(Stream.of("cluster"), Stream.of(moreLabels)).toArray(String[]::new))
        .register(registry);
  }

  public String text() {
    return textOf(registry.filteredMetricFamilySamples(name -> !name.endsWith("_created")));
  }

  /** Any metrics, in Prometheus's text format. */
  public static String textOf(Enumeration<Collector.MetricFamilySamples> families) {
    StringWriter text = new StringWriter();
    try {
      TextFormat.write004(text, families);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
