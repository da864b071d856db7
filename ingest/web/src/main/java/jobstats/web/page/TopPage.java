package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.insight.live.JobNow;
import jobstats.insight.live.LiveView;

/**
 * The running jobs.
 *
 * @param snapshot empty while it is being read
 */
public record TopPage(Filters filters, Optional<LiveView.Snapshot> snapshot, long refreshSeconds) {
  public static final int MOST_ROWS = 500;

  public List<JobNow> jobs() {
    return JobNow.ranked(
        snapshot.map(LiveView.Snapshot::jobs).orElse(List.of()),
        !filters.query().get("idle_minutes").isEmpty());
  }

  public Optional<String> fault() {
    return snapshot.flatMap(LiveView.Snapshot::fault).map(Failure::reason);
  }
}
