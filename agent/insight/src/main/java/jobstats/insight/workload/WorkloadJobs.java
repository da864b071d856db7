package jobstats.insight.workload;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;

/** Finds the jobs of some workloads, with one query that is as narrow as their names allow. */
public record WorkloadJobs(JobRepository source, Workloads workloads) {
  /** How far back the runs of one job name are looked for. */
  public static final Duration REACH = Duration.ofDays(365);

  /** Where each job has a name of its own, all of a user's jobs have to be read. */
  public static final Duration WIDE_REACH = Duration.ofDays(90);

  /**
   * Gives {@code sink} the jobs of {@code job}'s workload, itself included, from some time before
   * it until now. There are none if it has no workload.
   */
  public void forEach(Attempt job, Set<Detail> details, Consumer<JobRecord> sink) {
    forEach(List.of(job.details()), job.job().start(), details, sink);
  }

  /** The same for the workloads of several jobs, from some time before the second {@code since}. */
  public void forEach(
      Collection<JobDetails> examples, long since, Set<Detail> details, Consumer<JobRecord> sink) {
    forEach(examples, since, details, sink, (_, _) -> {});
  }

  /** The same, and {@code seen} gets every job that the query finds, with its workload. */
  public void forEach(
      Collection<JobDetails> examples,
      long since,
      Set<Detail> details,
      Consumer<JobRecord> sink,
      BiConsumer<Workload, JobRecord> seen) {
    Set<Workload> wanted = new HashSet<>();
    Set<String> names = new HashSet<>();
    for (JobDetails example : examples) {
      workloads
          .of(example)
          .ifPresent(
              workload -> {
                wanted.add(workload);
                names.add(example.name());
              });
    }
    if (wanted.isEmpty()) {
      return;
    }
    boolean byName = wanted.stream().allMatch(workload -> workload.kind().hasOneName());
    boolean anyByName = wanted.stream().anyMatch(workload -> workload.kind().hasOneName());
    List<String> users =
        wanted.stream().map(workload -> Long.toString(workload.uid())).distinct().toList();
    source.history(
        JobQuery.of(JobScope.ALL.withUsers(users)).named(byName ? names : Set.of()).since(since),
        anyByName ? REACH : WIDE_REACH,
        Detail.plus(
            byName ? details : Detail.plus(details, Detail.ENDING),
            Workloads.DETAILS.toArray(Detail[]::new)),
        job -> {
          Optional<Workload> own = workloads.of(job.details());
          own.ifPresent(workload -> seen.accept(workload, job));
          if (own.filter(wanted::contains).isPresent()) {
            sink.accept(job);
          }
        });
  }
}
