package jobstats.web.usage;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.Gatherers;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.totals.Totals;
import jobstats.web.job.Jobs;
import jobstats.web.job.Search;
import jobstats.web.state.SlowResults;

/** Adds up searches, however many jobs they have, without holding up a page. */
public final class SearchCounter implements AutoCloseable {
  /** A count that takes so long is reused, and the page says how old it is. */
  private static final Duration DEAR = Duration.ofSeconds(5);

  private final SlowResults<Search, Totals> ofOneUser =
      new SlowResults<>(2, Duration.ofMillis(80), DEAR);

  /** Apart, so that a manager's year holds up no user's week. */
  private final SlowResults<Search, Totals> ofEveryone =
      new SlowResults<>(1, Duration.ofMillis(80), DEAR);

  private final Jobs jobs;
  private final Assessments assessments;

  public SearchCounter(Jobs jobs, Assessments assessments) {
    this.jobs = jobs;
    this.assessments = assessments;
  }

  /** Empty while it is being counted. */
  public Optional<SlowResults.Dated<Totals>> of(Search search) {
    return (search.isOfEveryone() ? ofEveryone : ofOneUser).dated(search, () -> count(search));
  }

  private Totals count(Search search) {
    Totals totals = new Totals();
    jobs.scan(search)
        .gather(Gatherers.windowFixed(500))
        .forEach(
            some -> assessments.of(some, Effort.STORED).forEach(job -> totals.add(Totals.of(job))));
    return totals;
  }

  @Override
  public void close() {
    ofOneUser.close();
    ofEveryone.close();
  }
}
