package jobstats.web.usage;

import java.util.function.Function;
import java.util.stream.Gatherers;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.table.Cell;
import jobstats.web.job.JobOrder;
import jobstats.web.job.Jobs;
import jobstats.web.job.Ranking;
import jobstats.web.job.RowId;
import jobstats.web.job.Search;
import jobstats.web.state.SlowAnswer;
import jobstats.web.state.SlowAnswers;

/** Sorts searches, however many jobs they have, without holding up a page for long. */
public final class SearchSorter implements AutoCloseable {
  private record Key(Search search, JobOrder order) {}

  private final SlowAnswers<Key, Ranking> ofOneUser = new SlowAnswers<>(2);

  /** Apart, so that a manager's year holds up no user's week. */
  private final SlowAnswers<Key, Ranking> ofEveryone = new SlowAnswers<>(1);

  private final Jobs jobs;
  private final Assessments assessments;

  public SearchSorter(Jobs jobs, Assessments assessments) {
    this.jobs = jobs;
    this.assessments = assessments;
  }

  public SlowAnswer<Ranking> of(Search search, JobOrder order) {
    return (search.isOfEveryone() ? ofEveryone : ofOneUser)
        .get(new Key(search, order), () -> rank(search, order));
  }

  private Ranking rank(Search search, JobOrder order) {
    Function<Assessment, Cell> keys = order.keys();
    return new Ranking(
        jobs.scan(search)
            .gather(Gatherers.windowFixed(500))
            .flatMap(some -> assessments.of(some, Effort.STORED).stream())
            .map(job -> new Ranking.Entry(RowId.of(job.attempt()), keys.apply(job))),
        order.ofKeys());
  }

  @Override
  public void close() {
    ofOneUser.close();
    ofEveryone.close();
  }
}
