package jobstats.insight.workload;

import jobstats.core.job.JobDetails;

/** What wrote a job's request, and so where advice on it has to go. */
public enum Launcher {
  NEXTFLOW,
  SNAKEMAKE,
  SUBMITIT,
  DASK,
  /** A form or a command that somebody fills in anew each time. */
  SESSION,
  SCRIPT;

  public static Launcher of(JobDetails job) {
    Launcher tool = toolOf(job);
    return tool == SCRIPT && job.isInteractive() ? SESSION : tool;
  }

  /** The same, but with a session as a {@link #SCRIPT}, as it takes long to tell the two apart. */
  public static Launcher toolOf(JobDetails job) {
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
    return job.name().equals("dask-worker") ? DASK : SCRIPT;
  }

  /** Whether a program writes the job's script, so that #SBATCH lines are of no use. */
  public boolean isTool() {
    return this != SESSION && this != SCRIPT;
  }

  /** How many seconds before its limit a job may be told to stop. Slurm can be a minute early. */
  public long signalLead() {
    return switch (this) {
      case NEXTFLOW -> 30 + 60;
      case SUBMITIT -> 90 + 60;
      default -> 0;
    };
  }
}
