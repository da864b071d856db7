package jobstats.core.prometheus;

import java.util.List;
import java.util.concurrent.Semaphore;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.series.Series;

/** Leaves one of the server's slots to other callers, if it has more than one. */
public final class ThrottledMetrics implements Metrics {
  private final Metrics server;
  private final Semaphore slots;

  public ThrottledMetrics(Metrics server) {
    this.server = server;
    this.slots = new Semaphore(Math.max(1, server.config().maxConcurrent() - 1), true);
  }

  @Override
  public PrometheusConfig config() {
    return server.config();
  }

  @Override
  public List<Series> query(String expression, long time) {
    try {
      slots.acquire();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new QueryFailure(
          QueryFailure.Remedy.NONE, "Prometheus was not waited for, as this program is stopping");
    }
    try {
      return server.query(expression, time);
    } finally {
      slots.release();
    }
  }
}
