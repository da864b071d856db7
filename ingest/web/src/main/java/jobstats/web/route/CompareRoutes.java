package jobstats.web.route;

import java.util.List;
import java.util.Optional;
import jobstats.core.job.Attempt;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.compare.NoEarlierRun;
import jobstats.insight.compare.RunComparer;
import jobstats.insight.compare.RunComparison;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.web.api.JobApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.identity.Visibility;
import jobstats.web.job.Jobs;
import jobstats.web.page.ComparePage;
import jobstats.web.state.SlowAnswer;
import jobstats.web.state.SlowAnswers;

/** A run beside the earlier runs of its workload, or beside another job. */
public final class CompareRoutes implements AutoCloseable {
  private record RunKey(long rawId, long start, boolean running) {
    RunKey(Attempt attempt) {
      this(attempt.job().rawId(), attempt.job().start(), attempt.job().running());
    }
  }

  private record Key(String cluster, Visibility visibility, RunKey run, Optional<RunKey> other) {}

  private final SlowAnswers<Key, ComparePage.Shown> answers = new SlowAnswers<>(2);
  private final PurgedJobs purged;
  private final Jobs jobs;
  private final Assessments assessments;
  private final Diagnoses diagnoses;

  public CompareRoutes(PurgedJobs purged, Jobs jobs, Assessments assessments, Diagnoses diagnoses) {
    this.purged = purged;
    this.jobs = jobs;
    this.assessments = assessments;
    this.diagnoses = diagnoses;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/jobs/{id}/compare", Route.Audience.USER, this::page),
        Route.get("/api/v1/jobs/{id}/compare", Route.Audience.USER, JobApi.COMPARE, this::json));
  }

  @Override
  public void close() {
    answers.close();
  }

  private void page(Exchange exchange) {
    Attempt run = purged.find(exchange).attempt();
    String with = exchange.argument("with").orElse("");
    SlowAnswer<ComparePage.Shown> answer;
    try {
      answer = answer(exchange, run);
    } catch (Refusal e) {
      // The form stays, so that the other id can be put right.
      exchange.status(e.status());
      answer = SlowAnswer.refused(e);
    }
    exchange.page("compare", new ComparePage(run, with, answer));
  }

  private void json(Exchange exchange) {
    exchange.json(answer(exchange, purged.find(exchange).attempt()).json(ComparePage.Shown::json));
  }

  private SlowAnswer<ComparePage.Shown> answer(Exchange exchange, Attempt run) {
    Optional<Attempt> other =
        exchange.argument("with").map(id -> purged.newest(exchange, id).attempt());
    if (other.filter(one -> one.job().sameAttempt(run.job())).isPresent()) {
      throw Refusal.badRequest("both ids name job " + run.job().label() + ".");
    }
    String cluster = purged.lookup().cluster(exchange);
    Visibility visibility = exchange.viewer().visibility(cluster);
    RunComparer comparer =
        new RunComparer(
            jobs.seen(cluster, visibility), assessments, diagnoses, visibility.everyone());
    return answers.get(
        new Key(cluster, visibility, new RunKey(run), other.map(RunKey::new)),
        () ->
            ComparePage.Shown.of(
                other
                    .map(one -> comparer.with(run, one))
                    .orElseGet(() -> withEarlierRuns(comparer, run))));
  }

  private static RunComparison withEarlierRuns(RunComparer comparer, Attempt run) {
    try {
      return comparer.withEarlierRuns(run);
    } catch (NoEarlierRun e) {
      throw new Refusal(409, e.why() + " Name a job to compare it with.");
    }
  }
}
