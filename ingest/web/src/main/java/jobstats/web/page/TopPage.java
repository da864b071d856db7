package jobstats.web.page;

import java.util.List;
import jobstats.core.text.Figures;
import jobstats.insight.live.JobNow;
import jobstats.insight.table.Mark;
import jobstats.web.review.LiveReading;

/** The running jobs. */
public record TopPage(Filters filters, PageScope scope, LiveReading reading, long refreshSeconds) {
  public static final int MOST_ROWS = 500;

  public List<JobNow> jobs() {
    return JobNow.ranked(reading.jobs(), !filters.query().get("idle_minutes").isEmpty());
  }

  /** Such as {@code 2 idle for 01:30:00}; empty if no GPU is known to be. */
  public static String idle(JobNow now) {
    return now.idleness()
        .filter(gpus -> gpus.idleGpus() > 0)
        .map(
            gpus ->
                gpus.idleGpus()
                    + (gpus.isStaggered() ? " idle, the longest for " : " idle for ")
                    + Mark.atLeast(now.isLongestIdleLonger()).onPages
                    + Figures.duration(gpus.longest().orElseThrow().seconds()))
        .orElse("");
  }
}
