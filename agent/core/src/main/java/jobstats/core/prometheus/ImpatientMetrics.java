package jobstats.core.prometheus;

import java.util.List;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.process.Deadline;
import jobstats.core.series.Series;
import org.jspecify.annotations.Nullable;

/** Keeps to a deadline, and asks nothing more once the server has failed. */
public final class ImpatientMetrics implements Metrics {
  private final Metrics server;
  private final Deadline deadline;
  private volatile @Nullable QueryFailure fault;

  public ImpatientMetrics(Metrics server, Deadline deadline) {
    this.server = server;
    this.deadline = deadline;
  }

  @Override
  public PrometheusConfig config() {
    return server.config();
  }

  @Override
  public boolean monitors(List<Job> jobs) {
    return server.monitors(jobs);
  }

  @Override
  public List<Series> query(String expression, long time) {
    QueryFailure known = fault;
    if (known != null) {
      throw known;
    }
    try {
      return deadline.await(() -> server.query(expression, time));
    } catch (QueryFailure e) {
      if (e.remedy() != QueryFailure.Remedy.SMALLER_QUERY) {
        fault = e;
      }
      throw e;
    }
  }
}
