package jobstats.web.fault;

import java.util.List;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.QueryFailure;
import jobstats.core.series.Series;

/** Logs why a query failed, and throws only what a user may be told. */
public record DiscreetMetrics(Metrics server, Log log) implements Metrics {
  @Override
  public PrometheusConfig config() {
    return server.config();
  }

  @Override
  public List<Series> query(String expression, long time) {
    try {
      return server.query(expression, time);
    } catch (Failure e) {
      log.warn(Failure.reason(e));
      QueryFailure.Remedy remedy =
          e instanceof QueryFailure failed ? failed.remedy() : QueryFailure.Remedy.NONE;
      throw new QueryFailure(
          remedy,
          remedy == QueryFailure.Remedy.SMALLER_QUERY
              ? "Prometheus refuses to read so much at once."
              : "Prometheus is unreachable just now, or gives no usable answer.");
    }
  }
}
