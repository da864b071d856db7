package jobstats.core.prometheus;

import java.util.List;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;

/** Answers PromQL. A missing or partial answer is a {@link QueryFailure}. */
public interface Metrics {
  PrometheusConfig config();

  /** Every sample in {@code window}, and perhaps some just outside it. */
  default List<Series> samples(Selector selector, Window window) {
    long end = Math.ceilDiv(window.last(), 1000);
    // One more second, as ranges are open on the left from Prometheus 3.
    return query(selector + "[" + (end - Math.floorDiv(window.first(), 1000) + 1) + "s]", end);
  }

  /** The value of {@code expression} at one instant, in seconds since 1970. */
  List<Series> query(String expression, long time);

  /** Whether it is worth asking about these jobs, which may be none. */
  default boolean monitors(List<Job> jobs) {
    return !config().isOff();
  }
}
