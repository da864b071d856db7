package jobstats.insight.notes;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.text.Figures;
import jobstats.insight.advice.History;
import jobstats.insight.advice.PastRun;
import jobstats.insight.advice.ResourceRequest;
import jobstats.insight.advice.RunHistorySource;
import jobstats.insight.compare.UsualTime;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Severity;

/** The note that points to {@code jobstats compare} when a run was unusually slow. */
final class SlowRunNote {
  private static final String RULE = "unusually_slow";

  private static final long LEAST_SECONDS = 600;
  private static final int MOST_RUNS = 50;

  /** The tasks of one array share an input, and so say little of what the next array takes. */
  private static final int LEAST_SUBMISSIONS = 3;

  private SlowRunNote() {}

  /** Reads the history only for a job that can get the note, and does without if that fails. */
  static Optional<Note> of(Diagnosis job, RunHistorySource runs) {
    try {
      return needsHistory(job) ? of(job, runs.history(job.job().attempt())) : Optional.empty();
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  static boolean needsHistory(Diagnosis job) {
    Attempt attempt = job.job().attempt();
    return (attempt.state() == JobState.COMPLETED
            || (attempt.state() == JobState.TIMEOUT && job.hang().isEmpty()))
        && attempt.job().runSeconds() >= LEAST_SECONDS
        && attempt.rows().size() == 1
        && !attempt.details().isInteractive()
        && job.workload().isPresent();
  }

  /** Only earlier runs of the same size count, as a user who asks for less expects to wait. */
  private static Optional<Note> of(Diagnosis job, History history) {
    PastRun own = PastRun.of(job);
    List<PastRun> earlier =
        history.ended().stream()
            .filter(run -> run.start() <= own.start() && run.rawId() != own.rawId())
            .filter(run -> run.state() == JobState.COMPLETED || run.state() == JobState.TIMEOUT)
            .filter(run -> isSameSize(run.asked(), own.asked()))
            .sorted(Comparator.comparingLong(PastRun::start).reversed())
            .limit(MOST_RUNS)
            .toList();
    if (earlier.stream().map(run -> JobId.leaderOf(run.label())).distinct().count()
        < LEAST_SUBMISSIONS) {
      return Optional.empty();
    }
    UsualTime usual = UsualTime.of(earlier.stream().mapToLong(PastRun::seconds));
    if (!usual.isUnusuallyLong(own.seconds())) {
      return Optional.empty();
    }
    String message =
        "This run took %s the median of the last %s of this workload and size (%s)."
            .formatted(
                usual.beside(own.seconds()),
                Figures.count(earlier.size(), "run"),
                Figures.duration(Math.round(usual.median())));
    return Optional.of(
        new Note(
            RULE,
            Severity.INFO,
            message + " `jobstats compare " + own.label() + "` shows what differed.",
            List.of(),
            Optional.empty()));
  }

  private static boolean isSameSize(ResourceRequest one, ResourceRequest other) {
    return one.nodes() == other.nodes() && one.cpus() == other.cpus() && one.gpus() == other.gpus();
  }
}
