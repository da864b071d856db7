package jobstats.web.route;

import io.prometheus.client.Gauge;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import jobstats.core.prometheus.ClusterMetrics;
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
            exchange -> exchange.text(ClusterMetrics.CONTENT_TYPE, text())));
  }

  private String text() {
    ClusterMetrics metrics = new ClusterMetrics("jobstats_index_");
    Gauge success =
        metrics.gauge(
            "last_success_timestamp_seconds", "When it last read Slurm's table; 0 if never.");
    Gauge lag = metrics.gauge("lag_seconds", "The time since then; absent if never.");
    Gauge failed = metrics.gauge("failed", "1 if the last round failed.");
    Gauge filled = metrics.gauge("filled_ratio", "The share of Slurm's history that it has read.");
    Gauge losses = metrics.gauge("lost_periods", "Periods whose jobs it could not recover.");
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
    return metrics.text();
  }
}
