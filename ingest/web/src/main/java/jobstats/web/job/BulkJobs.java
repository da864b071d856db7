package jobstats.web.job;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.job.Job;
import jobstats.web.fault.Refusal;

/**
 * A repository for a reader of very many jobs.
 *
 * @param most the jobs that one query may give, past which it is refused
 * @param always details that are read with the jobs, as the reader would ask sacct for them
 */
public record BulkJobs(JobRepository source, long most, Set<Detail> always)
    implements JobRepository {
  @Override
  public Optional<String> cluster() {
    return source.cluster();
  }

  @Override
  public JobList find(JobQuery query, Set<Detail> details) {
    return sink -> {
      AtomicLong count = new AtomicLong();
      source.forEach(
          query,
          Detail.plus(details, always.toArray(Detail[]::new)),
          job -> {
            if (count.incrementAndGet() > most) {
              throw Refusal.badRequest(
                  String.format(
                      Locale.ROOT,
                      "that is more than %,d jobs. Choose fewer days or users.",
                      most));
            }
            sink.accept(job);
          });
    };
  }

  @Override
  public Optional<String> script(Job job) {
    return source.script(job);
  }
}
