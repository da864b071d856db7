package jobstats.insight.notes;

import java.util.List;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.core.process.SideTasks;
import jobstats.insight.advice.AccountingRunHistory;
import jobstats.insight.advice.Cluster;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Rule;

/** Asks Slurm at once for all that a job's {@link Notes} will need, and for nothing else. */
public record NoteQueries(AccountingRunHistory runs, Cluster cluster, SideTasks tasks) {
  /** The job may be known only in part, and be given again when it is known in full. */
  public void start(Diagnosis job) {
    Attempt attempt = job.job().attempt();
    List<Aspect> aspects =
        job.isDoubted() ? List.of() : job.rules().stream().flatMap(Rule::aspects).toList();
    if (!aspects.isEmpty() || SlowRunNote.needsHistory(job)) {
      runs.startOnRuns(attempt, tasks);
    }
    if (aspects.contains(Aspect.TIME) && mayGetLessTime(attempt)) {
      runs.startOnRecord(attempt, tasks);
    }
    if (!aspects.isEmpty() && !attempt.job().label().contains("+")) {
      runs.startOnRequest(attempt, tasks);
      cluster.readAhead(tasks);
    }
  }

  private static boolean mayGetLessTime(Attempt attempt) {
    return attempt.state() == JobState.COMPLETED
        && 2 * attempt.job().runSeconds() < attempt.details().timeLimit().orElse(0);
  }
}
