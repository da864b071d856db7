package jobstats.insight.workload;

import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;

/** What wrote a job's request, and so where advice on it has to go. */
public enum Launcher {
  NEXTFLOW,
  SNAKEMAKE,
  SUBMITIT,
  DASK,
  /** A form or a command that somebody fills in anew each time. */
  SESSION,
  SCRIPT;

  /** Nextflow's wrapper ends with 128 + SIGUSR2, which it has Slurm send before the limit. */
  private static final int SIGUSR2 = 12;

  /** The 30 s that Nextflow asks for, the minute that Slurm may be early, and as much again. */
  private static final long SIGNAL_LEAD = 180;

  public static Launcher of(JobDetails job) {
    if (NextflowNames.isTask(job)) {
      return NEXTFLOW;
    }
    if (SnakemakeNames.isTask(job)) {
      return SNAKEMAKE;
    }
    String line = job.submission().line();
    if (job.name().equals("submitit") || line.contains("submission_file_")) {
      return SUBMITIT;
    }
    return job.name().equals("dask-worker") ? DASK : job.isInteractive() ? SESSION : SCRIPT;
  }

  /**
   * Whether it was stopped for its time limit. Slurm records a Nextflow task as FAILED then, which
   * takes {@link Detail#ENDING} to tell.
   */
  public static boolean ranOutOfTime(Attempt run) {
    if (run.state() != JobState.FAILED) {
      return run.state() == JobState.TIMEOUT;
    }
    Ending end = run.details().ending();
    return (end.exitCode() == 128 + SIGUSR2
            || (end.exitCode() == SIGUSR2 && end.mayLack128())
            || end.signal() == SIGUSR2)
        && run.job().runSeconds() + SIGNAL_LEAD >= run.details().timeLimit().orElse(Long.MAX_VALUE)
        && of(run.details()) == NEXTFLOW;
  }
}
