package jobstats.insight.compare;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jobstats.core.accounting.CountsReader;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.process.Deadline;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.WorkloadJobs;

/**
 * Reads what a comparison of runs needs.
 *
 * @param source must give only the jobs that the reader may see
 * @param seesAllJobs whether those are all, without which the neighbours cannot be counted
 */
public record RunComparer(
    JobRepository source, Assessments assessments, Diagnoses diagnoses, boolean seesAllJobs) {
  /** What the attempts that it is given must have. */
  public static final Set<Detail> DETAILS = Detail.REPORTED;

  private static final int MOST_RUNS = 10;

  /** The neighbours of each run cost a query for all jobs of its time. */
  private static final int RUNS_WITH_NEIGHBOURS = 3;

  private static final int MOST_NEIGHBOURS = 10;
  private static final Duration FOR_NEIGHBOURS = Duration.ofSeconds(15);

  /** Beside the last runs of its workload that completed. Without a workload, beside its array. */
  public RunComparison withEarlierRuns(Attempt job) {
    Optional<Workload> workload = diagnoses.workloads().of(job.details());
    String label = job.job().label();
    Queue<Attempt> latest =
        new PriorityQueue<>(
            Comparator.comparingLong((Attempt one) -> one.job().start())
                .thenComparingLong(one -> one.job().rawId()));
    Consumer<JobRecord> keep =
        record -> {
          for (Attempt other : record.attempts()) {
            if (other.state() == JobState.COMPLETED
                && other.job().rawId() != job.job().rawId()
                && (other.job().start() <= job.job().start()
                    || JobId.leaderOf(record.label()).equals(JobId.leaderOf(label)))
                && !record.label().startsWith(JobId.leaderOf(label) + "+")) {
              latest.add(other);
              if (latest.size() > MOST_RUNS) {
                latest.remove();
              }
            }
          }
        };
    Set<Detail> details = Detail.plus(Detail.LISTED, Detail.SUBMISSION, Detail.CGROUP);
    if (workload.isPresent()) {
      new WorkloadJobs(source, diagnoses.workloads()).forEach(job, details, keep);
    } else if (label.contains("_")) {
      source.forEach(
          JobQuery.of(JobScope.ALL).withIds(List.of(new JobId(JobId.leaderOf(label)))),
          details,
          keep);
    }
    if (latest.isEmpty()) {
      throw new NoEarlierRun(
          workload
              .map(
                  one ->
                      "no earlier run of " + Printable.excerpt(one.words(), 80) + " has completed.")
              .orElse("the name of job " + label + " does not tell which runs are like it."),
          label);
    }
    return compare(
        job, Stream.generate(latest::remove).limit(latest.size()).toList().reversed(), workload);
  }

  public RunComparison with(Attempt job, Attempt other) {
    return compare(job, List.of(other), Optional.empty());
  }

  private RunComparison compare(Attempt job, List<Attempt> others, Optional<Workload> workload) {
    List<String> gaps = new ArrayList<>();
    List<Attempt> all = Stream.concat(Stream.of(job), others.stream()).toList();
    List<Assessment> assessed = assessments.withoutEnergy().of(all, Effort.MEASURE);
    CountsReader counts = new CountsReader(_ -> source);
    try {
      counts.read(all.stream().map(Attempt::job).toList());
    } catch (Failure e) {
      gaps.add("Slurm's counts of I/O cannot be read: " + Failure.reason(e).replace('\n', ' '));
    }
    Map<Job, List<Neighbour>> neighbours = neighbours(assessed, gaps);
    List<ComparedRun> runs =
        assessed.stream()
            .map(
                one ->
                    new ComparedRun(
                        one,
                        counts.of(one.job()),
                        diagnoses.firstNode().apply(one.job()),
                        Stream.ofNullable(seesAllJobs ? neighbours.get(one.job()) : null)
                            .mapToDouble(
                                some -> some.stream().mapToDouble(Neighbour::meanCores).sum())
                            .findAny()))
            .toList();
    List<Neighbour> own = neighbours.getOrDefault(runs.getFirst().job(), List.of());
    if (own.size() > MOST_NEIGHBOURS) {
      gaps.add(
          "Only the largest %s of its %s neighbours are listed."
              .formatted(MOST_NEIGHBOURS, own.size()));
    }
    return RunComparison.of(
        runs.getFirst(),
        runs.subList(1, runs.size()),
        workload,
        own.stream().limit(MOST_NEIGHBOURS).toList(),
        gaps);
  }

  /** Of the first run, and of those others whose times are the most usual. */
  private Map<Job, List<Neighbour>> neighbours(List<Assessment> runs, List<String> gaps) {
    List<Job> others = runs.stream().skip(1).map(Assessment::job).toList();
    double usual = UsualTime.of(others.stream().mapToLong(Job::runSeconds)).median();
    Stream<Job> typical =
        others.stream()
            .sorted(Comparator.comparingDouble(job -> Math.abs((double) job.runSeconds() - usual)))
            .limit(seesAllJobs ? RUNS_WITH_NEIGHBOURS : 0);
    if (!seesAllJobs) {
      gaps.add(
          "Other users' jobs are hidden from you, so it may have had neighbours that are not"
              + " shown.");
    }
    Deadline deadline = Deadline.after(FOR_NEIGHBOURS);
    Map<Job, List<Neighbour>> found = new HashMap<>();
    try {
      for (Job job : Stream.concat(Stream.of(runs.getFirst().job()), typical).toList()) {
        found.put(
            job,
            deadline.await(
                () -> Neighbour.of(job, source, assessments.runaways()), "Slurm has given"));
      }
    } catch (Failure e) {
      gaps.add("Not all neighbours could be read: " + Failure.reason(e).replace('\n', ' '));
    }
    return found;
  }
}
