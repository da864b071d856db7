package jobstats.web.page;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.live.JobNow;
import jobstats.insight.totals.Totals;
import jobstats.web.http.Query;
import jobstats.web.state.SlowResults;

/**
 * A page of the job list.
 *
 * @param running by raw id; empty while they are being read
 * @param totals empty while they are first being counted
 * @param skipped how many jobs lie on the pages before
 * @param previous the query of the page before
 */
public record JobsPage(
    Filters filters,
    List<Assessment> jobs,
    Diagnoses diagnoses,
    Optional<Map<Long, JobNow>> running,
    Optional<SlowResults.Dated<Totals>> totals,
    long skipped,
    Optional<Query> previous,
    Optional<Query> next) {
  public Optional<JobNow> now(Assessment job) {
    return running.filter(_ -> job.job().running()).map(all -> all.get(job.job().rawId()));
  }

  /** Soon while a part is missing, and then only if a job runs. */
  public long refreshSeconds() {
    if (totals.map(SlowResults.Dated::outdated).orElse(true) || running.isEmpty()) {
      return 1;
    }
    return jobs.stream().anyMatch(job -> job.job().running()) ? 60 : 0;
  }

  /** Such as {@code 51–100 of 2,000}. */
  public String position() {
    return Show.count(skipped + 1)
        + "–"
        + Show.count(skipped + jobs.size())
        + totals
            .filter(total -> !total.outdated())
            .map(total -> " of " + Show.count(total.value().jobs()))
            .orElse("");
  }

  public boolean everyone() {
    return filters.query().get("user").equals("*");
  }

  public String title() {
    String user = filters.query().get("user");
    return user.isEmpty() ? "My jobs" : everyone() ? "All jobs" : "Jobs of " + user;
  }
}
