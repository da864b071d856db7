package jobstats.core.prometheus;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.process.Deadline;
import jobstats.core.series.Series;
import org.jspecify.annotations.Nullable;

/**
 * The server at the default URL, where nobody configured one. It counts only if it answers at once
 * and has series of jobs. Each of the two is found out once, when it is first needed.
 */
public final class PresumedMetrics implements Metrics {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private enum Presence {
    SILENT,
    /** On an idle cluster, some exporters serve nothing. */
    WITHOUT_JOBS_NOW,
    WITH_JOBS
  }

  private final Metrics server;
  private final InstantSource clock;
  private final Runnable whenUnmonitored;
  private @Nullable Presence presence;
  private @Nullable Boolean monitors;

  public PresumedMetrics(Metrics server, InstantSource clock, Runnable whenUnmonitored) {
    this.server = server;
    this.clock = clock;
    this.whenUnmonitored = whenUnmonitored;
  }

  @Override
  public PrometheusConfig config() {
    return server.config();
  }

  @Override
  public synchronized boolean monitors(List<Job> jobs) {
    if (monitors == null) {
      monitors =
          switch (presence()) {
            case SILENT -> false;
            case WITHOUT_JOBS_NOW ->
                jobs.stream()
                    .max(Comparator.comparingLong(Job::end))
                    .filter(this::knew)
                    .isPresent();
            case WITH_JOBS -> true;
          };
      if (!monitors) {
        whenUnmonitored.run();
      }
    }
    return monitors;
  }

  @Override
  public List<Series> query(String expression, long time) {
    return presence() == Presence.SILENT ? List.of() : server.query(expression, time);
  }

  private synchronized Presence presence() {
    if (presence == null) {
      try {
        long now = clock.instant().getEpochSecond();
        presence =
            Deadline.after(PATIENCE).await(() -> new Absence(server).holdsJobsAt(now))
                ? Presence.WITH_JOBS
                : Presence.WITHOUT_JOBS_NOW;
      } catch (Failure _) {
        presence = Presence.SILENT;
      }
    }
    return presence;
  }

  private boolean knew(Job job) {
    Absence absence = new Absence(server);
    try {
      return absence.holdsJobsAt(job.end()) || !absence.sightings(job).isEmpty();
    } catch (Failure _) {
      return false;
    }
  }
}
