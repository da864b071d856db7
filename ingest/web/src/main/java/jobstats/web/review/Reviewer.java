package jobstats.web.review;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.LongFunction;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.SlurmCounts;
import jobstats.insight.advice.Adviser;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.EndReason;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Rule;
import jobstats.insight.live.LiveView;
import jobstats.insight.live.TraceReader;
import jobstats.insight.notes.Note;
import jobstats.insight.notes.Notes;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;
import jobstats.web.job.VisibleJob;
import jobstats.web.state.SlowResults;

/**
 * Gives what is stored of a job at once, and measures what is missing without holding up its page.
 */
public final class Reviewer implements AutoCloseable {
  private record Key(String cluster, long rawId, long start, boolean running, String comment) {}

  /** Advice rests on other runs, of which viewers see different ones. */
  private record NotesKey(Key job, Evidence evidence, List<String> rules, JobRepository seen) {}

  /** What was made of a job while a source failed. As a failure, it is shown but never reused. */
  private static final class Makeshift extends RuntimeException {
    private final transient Assessment assessment;

    Makeshift(Assessment assessment) {
      this.assessment = assessment;
    }
  }

  private final SlowResults<Key, SlurmCounts> steps =
      new SlowResults<>(2, Duration.ofSeconds(1), Duration.ofSeconds(1));
  private final SlowResults<Key, Assessment> measurements =
      new SlowResults<>(2, Duration.ofSeconds(1));
  private final Assessments assessments;
  private final SlowResults<NotesKey, List<Note>> advice =
      new SlowResults<>(2, Duration.ofSeconds(1));
  private final SlowResults<Job, Boolean> expiries = new SlowResults<>(2, Duration.ofMillis(500));
  private final SlowResults<Key, Optional<String>> idleness =
      new SlowResults<>(2, Duration.ofSeconds(1));
  private final Diagnoses diagnoses;
  private final LiveView live;
  private final Function<VisibleJob, Adviser> advisers;
  private final LongFunction<String> userNames;

  public Reviewer(
      Assessments assessments,
      Diagnoses diagnoses,
      LiveView live,
      Function<VisibleJob, Adviser> advisers,
      LongFunction<String> userNames) {
    this.advisers = advisers;
    this.userNames = userNames;
    this.assessments = assessments;
    this.diagnoses = diagnoses;
    this.live = live;
  }

  public Review of(VisibleJob visible) {
    Attempt attempt = visible.attempt();
    Job job = attempt.job();
    Assessment stored = assessments.of(attempt, Effort.STORED);
    String comment = attempt.rows().getLast().comment();
    Key key = new Key(job.cluster(), job.rawId(), job.start(), job.running(), comment);
    Optional<Assessment> best =
        steps
            .get(key, () -> visible.withSteps(assessments.log()).counts())
            .map(counts -> new Attempt(job, attempt.details(), attempt.rows(), counts))
            .flatMap(
                whole ->
                    stored.stored()
                        ? Optional.of(assessments.of(whole, Effort.STORED))
                        : measured(key, whole));
    Diagnosis shown = diagnoses.of(best.orElse(stored));
    List<String> rules = shown.rules().stream().map(Rule::name).toList();
    Optional<List<Note>> notes =
        advice.get(
            new NotesKey(key, shown.job().evidence(), rules, visible.seen()),
            () -> Notes.of(shown, advisers.apply(visible)));
    return new Review(
        shown,
        assessments.of(visible.earlier(), Effort.STORED),
        EndReason.of(attempt, userNames),
        job.running() ? idleSince(key, attempt) : Optional.empty(),
        notes.orElse(List.of()),
        best.isEmpty() || notes.isEmpty());
  }

  /** A failure is never reused, so the first page after an outage asks again. */
  private Optional<String> idleSince(Key key, Attempt attempt) {
    try {
      return idleness
          .get(key, () -> live.idleSinceOrFail(attempt, ZoneId.systemDefault()))
          .flatMap(words -> words);
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  private Optional<Assessment> measured(Key key, Attempt attempt) {
    try {
      return measurements.get(key, () -> measure(attempt));
    } catch (Makeshift e) {
      return Optional.of(e.assessment);
    }
  }

  private Assessment measure(Attempt attempt) {
    AtomicBoolean wentWithout = new AtomicBoolean();
    Assessment assessment =
        assessments
            .withLog(assessments.log().and((_, _) -> wentWithout.set(true)))
            .of(attempt, Effort.MEASURE);
    if (wentWithout.get() || assessment.lacksSummaryAs(SummaryLookup.Cause.FAILED)) {
      throw new Makeshift(assessment);
    }
    return assessment;
  }

  /** Whether neither the first nor the last minutes of an ended job have a sample. */
  public boolean hasExpired(Assessment assessed) {
    Job job = assessed.job();
    long recent = TraceReader.recentSeconds(assessments.prometheus().config());
    Job first = job.between(job.start(), job.start() + recent);
    Job last = job.between(job.end() - recent, job.end());
    try {
      return !job.running()
          && expiries.get(job, () -> lacksSamples(first) && lacksSamples(last)).orElse(false);
    } catch (Failure _) {
      return false;
    }
  }

  private boolean lacksSamples(Job part) {
    Timeline timeline =
        Timeline.fetch(assessments.prometheus(), part, 1, Resource.MEMORY, Resource.GPU);
    return timeline.curves(Resource.MEMORY).isEmpty() && timeline.curves(Resource.GPU).isEmpty();
  }

  @Override
  public void close() {
    steps.close();
    measurements.close();
    advice.close();
    expiries.close();
    idleness.close();
  }
}
