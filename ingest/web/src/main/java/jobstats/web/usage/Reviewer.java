package jobstats.web.usage;

import java.time.Duration;
import java.util.Optional;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.notes.Facts;
import jobstats.insight.notes.Rules;
import jobstats.web.job.VisibleJob;
import jobstats.web.state.Background;

/**
 * Gives what is stored of a job at once, and measures what is missing without holding up its page.
 */
public final class Reviewer implements AutoCloseable {
  private record Key(String cluster, long rawId, long start, boolean running, String comment) {}

  private final Background<Key, Assessment> measurements =
      new Background<>(2, Duration.ofSeconds(1));
  private final Assessments assessments;
  private final Rules rules;

  public Reviewer(Assessments assessments, Rules rules) {
    this.assessments = assessments;
    this.rules = rules;
  }

  public Review of(VisibleJob visible) {
    Attempt attempt = visible.attempt();
    Job job = attempt.job();
    Assessment stored = assessments.of(attempt, Effort.STORED);
    Key key =
        new Key(
            job.cluster(),
            job.rawId(),
            job.start(),
            job.running(),
            attempt.rows().getLast().comment());
    Optional<Assessment> best =
        stored.stored()
            ? Optional.of(stored)
            : measurements.get(key, () -> assessments.of(attempt, Effort.MEASURE));
    return new Review(
        best.orElse(stored),
        assessments.of(visible.earlier(), Effort.STORED),
        rules.notes(
            new Facts(best.orElse(stored), assessments.prometheus().config().samplingPeriod())),
        best.isEmpty());
  }

  @Override
  public void close() {
    measurements.close();
  }
}
