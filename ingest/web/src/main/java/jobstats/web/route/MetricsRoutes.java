package jobstats.web.route;

import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Gauge;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import jobstats.web.http.Route;
import jobstats.web.index.Freshness;
import jobstats.web.index.Loss;

/**
 * The usage index's health, for Prometheus. It needs no sign-in, so it holds no text of a fault.
 */
public record MetricsRoutes(
    List<String> clusters, Function<String, Freshness> freshness, InstantSource clock) {
  public List<Route> routes() {
    return List.of(
        Route.get(
            "/metrics",
            Route.Audience.ANYONE,
            exchange -> exchange.text(TextFormat.CONTENT_TYPE_004, text())));
  }

  private String text() {
    CollectorRegistry registry = new CollectorRegistry();
    Gauge success =
        gauge(
            registry,
            "last_success_timestamp_seconds",
            "When it last read Slurm's table; 0 if never.");
    Gauge lag = gauge(registry, "lag_seconds", "The time since then; absent if never.");
    Gauge failed = gauge(registry, "failed", "1 if the last round failed.");
    Gauge filled =
        gauge(registry, "filled_ratio", "The share of Slurm's history that it has read.");
    Gauge losses = gauge(registry, "lost_periods", "Periods whose jobs it could not recover.");
    for (String cluster : clusters) {
      Freshness own = freshness.apply(cluster);
      success.labels(cluster).set((double) own.updated());
      if (own.updated() > 0) {
        lag.labels(cluster)
            .set((double) Math.max(0, clock.instant().getEpochSecond() - own.updated()));
      }
      failed.labels(cluster).set(own.fault().isPresent() ? 1 : 0);
      filled.labels(cluster).set(own.progress());
      // One that is not checked yet may still be made good from Slurm's table.
      losses.labels(cluster).set((double) own.losses().stream().filter(Loss::checked).count());
    }
    StringWriter text = new StringWriter();
    try {
      TextFormat.write004(text, registry.metricFamilySamples());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static Gauge gauge(CollectorRegistry registry, String name, String help) {
    return Gauge.build("jobstats_index_" + name, help).labelNames("cluster").register(registry);
  }
}
