package jobstats.web.page;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.UsageTotals;
import jobstats.insight.live.JobNow;
import jobstats.web.http.Query;

/**
 * A page of the job list.
 *
 * @param running by raw id; empty while they are being read
 * @param totals empty while it is being counted
 * @param next the query of the following page
 */
public record JobsPage(
    Filters filters,
    List<Assessment> jobs,
    Optional<Map<Long, JobNow>> running,
    Optional<UsageTotals> totals,
    Optional<Query> next,
    boolean first) {
  public Optional<JobNow> now(Assessment job) {
    return running.filter(_ -> job.job().running()).map(all -> all.get(job.job().rawId()));
  }

  public boolean isWaiting() {
    return totals.isEmpty() || running.isEmpty();
  }

  public boolean everyone() {
    return filters.query().get("user").equals("*");
  }

  public String title() {
    String user = filters.query().get("user");
    return user.isEmpty() ? "My jobs" : everyone() ? "All jobs" : "Jobs of " + user;
  }
}
