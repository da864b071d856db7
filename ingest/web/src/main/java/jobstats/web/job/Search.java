package jobstats.web.job;

import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.job.JobState;

/**
 * Which jobs to list: those that ended in a time, and the running ones if it reaches the present.
 *
 * @param uid empty for everyone's
 * @param from in seconds since 1970
 * @param until the first second after the time; 0 for the running jobs alone
 * @param name part of the job's name
 */
public record Search(
    String cluster,
    OptionalLong uid,
    long from,
    long until,
    Optional<JobState> state,
    Optional<String> account,
    Optional<String> partition,
    Optional<String> name) {
  /** The same, of the jobs that run now. */
  public Search running() {
    return new Search(cluster, uid, 0, 0, state, account, partition, name);
  }

  boolean reaches(long now) {
    return until == 0 || (from <= now && now < until);
  }
}
