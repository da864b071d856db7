package jobstats.web.page;

import java.util.List;
import java.util.Optional;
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

  /** Why a search for idle GPUs may have missed jobs, if it may. */
  public Optional<String> doubt() {
    long unknown =
        reading.jobs().stream()
            .filter(now -> now.job().allocation().usesGpu() && !now.attempt().isRunaway())
            .filter(
                now ->
                    now.idlePeriod().isEmpty()
                        && (now.idleness().isEmpty() || reading.fault().isPresent()))
            .count();
    if (unknown == 0 || filters.query().get("idle_minutes").isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Jobstats cannot tell which GPUs are idle in "
            + Show.count(unknown)
            + (jobs().isEmpty() ? "" : " more")
            + (unknown == 1 ? " running job" : " running jobs")
            + ".");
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
