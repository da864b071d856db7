package jobstats.insight.advice;

import jobstats.core.job.JobDetails;

/** Whose limits bind a job. */
public record JobOwner(String user, long uid, String account) {
  public static JobOwner of(JobDetails job) {
    return new JobOwner(job.user(), job.submission().uid(), job.account());
  }

  JobOwner in(String other) {
    return new JobOwner(user, uid, other);
  }
}
