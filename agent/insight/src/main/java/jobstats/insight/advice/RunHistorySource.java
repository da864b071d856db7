package jobstats.insight.advice;

import jobstats.core.job.Attempt;
import jobstats.insight.script.Request;

/** What Slurm's accounting keeps about a job besides its own rows. Both are asked at once. */
public interface RunHistorySource {
  /** The runs of its workload; without one, the tasks of its array. */
  History history(Attempt job);

  Request request(Attempt job);
}
