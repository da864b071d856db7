package jobstats.insight.guard;

import java.util.OptionalInt;
import jobstats.core.job.Attempt;
import jobstats.core.job.Submission;
import jobstats.core.slurm.Squeue;

/**
 * What a job's owner asked for, as far as it bears on the guard.
 *
 * @param gpus at most those that it holds
 */
record JobRequest(int gpus, boolean interactive, String comment) {
  /** By accounting alone. A job whose request is not recorded is taken to have got just that. */
  static JobRequest of(Attempt attempt, OptionalInt requestedGpus, String comment) {
    int held = attempt.job().allocation().gpus();
    return new JobRequest(
        Math.min(held, requestedGpus.orElse(held)),
        attempt.details().submission().isInteractive(),
        comment);
  }

  /** The controller knows a batch job, under whatever name sbatch was called. */
  static JobRequest of(Attempt attempt, OptionalInt requestedGpus, Squeue.Entry entry) {
    JobRequest recorded = of(attempt, requestedGpus, entry.comment());
    Submission submission = attempt.details().submission();
    return new JobRequest(
        recorded.gpus,
        !entry.batch() && (recorded.interactive || submission.line().isEmpty()),
        recorded.comment);
  }
}
