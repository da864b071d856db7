package jobstats.web.review;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.insight.live.JobNow;
import jobstats.insight.live.LiveView;

/**
 * What is known so far of running jobs.
 *
 * @param snapshot empty until they have first been read
 * @param seconds since the reading began that gave it
 * @param working whether a newer one is under way
 */
public record LiveReading(Optional<LiveView.Snapshot> snapshot, long seconds, boolean working) {
  /** A page does not call figures present that are older. */
  private static final long PRESENT_SECONDS = 45;

  public List<JobNow> jobs() {
    return snapshot.map(LiveView.Snapshot::jobs).orElse(List.of());
  }

  /** Why figures are missing. */
  public Optional<Failure> fault() {
    return snapshot.flatMap(LiveView.Snapshot::fault);
  }

  public boolean isOld() {
    return seconds > PRESENT_SECONDS;
  }
}
