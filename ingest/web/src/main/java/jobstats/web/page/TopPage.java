package jobstats.web.page;

import java.util.List;
import java.util.Map;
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

  /** The choices of the filter, by their minutes. */
  public static final List<Map.Entry<String, String>> IDLE_TIMES =
      List.of(
          Map.entry("10", "10 minutes"),
          Map.entry("30", "30 minutes"),
          Map.entry("60", "an hour"),
          Map.entry("240", "4 hours"));

  public List<JobNow> jobs() {
    return JobNow.ranked(
        snapshot.map(LiveView.Snapshot::jobs).orElse(List.of()),
        !filters.query().get("idle_minutes").isEmpty());
  }

  public Optional<String> fault() {
    return snapshot.flatMap(LiveView.Snapshot::fault).map(Failure::reason);
  }
}
