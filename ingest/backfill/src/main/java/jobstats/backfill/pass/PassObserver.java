package jobstats.backfill.pass;

import jobstats.backfill.goal.JobOutcome;
import jobstats.core.job.Job;

/** Receives each job's outcome during a pass. It is called from the pass's own thread. */
public interface PassObserver {
  void job(Job job, JobOutcome outcome, String reason);

  /** So many more candidates are dealt with. */
  void advanced(int rows);
}
