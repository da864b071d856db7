package jobstats.web.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;

/**
 * An attempt that a viewer may see.
 *
 * @param earlier the job's attempts before it, oldest first
 * @param goesOn whether another attempt follows, or is to
 * @param seen the jobs of its cluster that the viewer sees
 */
public record VisibleJob(
    Attempt attempt, List<Attempt> earlier, boolean goesOn, JobRepository seen) {
  public Job job() {
    return attempt.job();
  }

  public long uid() {
    return attempt.details().submission().uid();
  }

  /** The attempt with its steps, or without them if they cannot be read. */
  public Attempt withSteps(Log log) {
    try {
      return seen.withSteps(attempt);
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "\nGoing on without the steps of job " + job().label() + ".");
      return attempt;
    }
  }

  /** The job of which this is an attempt. Other jobs may have had its id, before or since. */
  public Optional<JobRecord> whole() {
    List<JobRecord> named = new ArrayList<>();
    seen.forEach(
        JobQuery.of(JobScope.ALL).withIds(List.of(new JobId(job().label()))), Set.of(), named::add);
    return named.stream()
        .filter(one -> one.rawId() == job().rawId())
        .filter(one -> one.attempts().stream().anyMatch(its -> its.job().start() == job().start()))
        .findAny();
  }
}
