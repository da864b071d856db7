package jobstats.core.accounting;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;

/** One cluster's jobs, as far as the reader may see them. */
public interface JobRepository {
  /** Empty for the local one. */
  Optional<String> cluster();

  /** The jobs that have a row which matches. {@link JobQuery#attempts} picks from each. */
  JobList find(JobQuery query, Set<Detail> details);

  /** The job's script, which Slurm keeps only under {@code AccountingStoreFlags=job_script}. */
  Optional<String> script(Job job);

  /** The memory that the job asked for by the core, if it did and this source can tell. */
  default OptionalLong mebibytesPerCpu(Job job) {
    return OptionalLong.empty();
  }

  /**
   * Gives {@code sink} the query's jobs and those of {@code reach} before it, for a reader that
   * learns from past runs. A source may reach less far, add jobs of other users and names, and give
   * each attempt as a job of its own.
   */
  default void history(
      JobQuery query, Duration reach, Set<Detail> details, Consumer<JobRecord> sink) {
    forEach(query.since(query.from() - reach.toSeconds()), details, sink);
  }

  default void forEach(JobQuery query, Set<Detail> details, Consumer<JobRecord> sink) {
    try (JobList jobs = find(query, details)) {
      jobs.forEach(sink);
    }
  }

  /** The attempts that the query selects. */
  default List<Attempt> attempts(JobQuery query, Set<Detail> details) {
    List<Attempt> attempts = new ArrayList<>();
    forEach(query, details, job -> attempts.addAll(query.attempts(job)));
    return attempts;
  }

  /** The attempt with Slurm's counts and its steps, as far as this source has them. */
  default Attempt withSteps(Attempt attempt) {
    Job job = attempt.job();
    // By label, as the raw id of an array's last task stands for the whole array.
    return attempts(
            JobQuery.of(JobScope.ALL).withIds(List.of(new JobId(job.label()))),
            Set.of(Detail.STEPS))
        .stream()
        .filter(one -> one.job().rawId() == job.rawId() && one.job().start() == job.start())
        .findAny()
        .map(one -> new Attempt(job, attempt.details(), attempt.rows(), one.counts()))
        .orElse(attempt);
  }

  /** The jobs that {@code ids} name or lead. */
  default NamedJobs named(Collection<JobId> ids, Set<Detail> details) {
    return new NamedJobs(find(JobQuery.of(JobScope.ALL).withIds(ids), details), ids, cluster());
  }

  /**
   * The same for one id. While it waits for the rest, a source may show {@code preview} its first
   * row, if that has ended. The row has the job's name, uid, time limit, submission and summary.
   */
  default NamedJobs named(JobId id, Set<Detail> details, Consumer<JobRecord> preview) {
    return named(List.of(id), details);
  }
}
