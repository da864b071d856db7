package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.live.JobNow;
import jobstats.insight.totals.Totals;
import jobstats.web.http.Query;
import jobstats.web.job.Slice;
import jobstats.web.review.LiveReading;
import jobstats.web.state.SlowAnswer;
import jobstats.web.state.SlowResults;

/**
 * A page of the job list.
 *
 * @param jobs those of the slice
 * @param totals empty while they are first being counted
 * @param previous the query of the page before
 */
public record JobsPage(
    Filters filters,
    PageScope scope,
    JobColumns columns,
    List<Assessment> jobs,
    Diagnoses diagnoses,
    LiveReading running,
    Optional<SlowResults.Dated<Totals>> totals,
    Slice slice,
    Optional<Query> previous,
    Optional<Query> next) {

  public Optional<JobNow> now(Assessment job) {
    return running.jobs().stream()
        .filter(now -> job.job().running() && now.job().rawId() == job.job().rawId())
        .findFirst();
  }

  /** Soon while a part is missing, and then only if a job runs. */
  public long refreshSeconds() {
    if (totals.map(SlowResults.Dated::outdated).orElse(true)
        || running.working()
        || slice.sorting().filter(SlowAnswer::working).isPresent()) {
      return 1;
    }
    return jobs.stream().anyMatch(job -> job.job().running()) ? 60 : 0;
  }

  /** Such as {@code 51–100 of 2,000}. */
  public String position() {
    return Show.count(slice.skipped() + 1)
        + "–"
        + Show.count(slice.skipped() + jobs.size())
        + totals
            .filter(total -> !total.outdated())
            .map(total -> " of " + Show.count(total.value().jobs()))
            .orElse("");
  }

  public List<JobColumns.Heading> headings() {
    return JobColumns.ALL.stream()
        .filter(heading -> scope.hasSeveralUsers() || !heading.name().equals("user"))
        .toList();
  }
}
