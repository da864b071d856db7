package jobstats.energy.ledger;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;

/** Estimates ended jobs and records them. One job's failure does not stop the others. */
public final class LedgerPass {
  /**
   * What a pass did.
   *
   * @param unfinished how many queued jobs have not ended
   * @param withGpus how many of the jobs had GPUs, which the estimate leaves out
   * @param problems the ids of the jobs that were left, by reason
   */
  public record Result(
      List<ProcessedJob> added, int unfinished, int withGpus, Map<String, List<String>> problems) {}

  private final Ledger ledger;
  private final Function<Optional<String>, JobRepository> clusters;
  private final InstantSource clock;
  private final String user;
  private final Estimator estimator;
  private final Optional<String> defaultProfile;
  private final Set<ProcessedJob.Key> recorded = new HashSet<>();
  private final Set<ProcessedJob.Key> tried = new HashSet<>();
  private final List<ProcessedJob> estimated = new ArrayList<>();
  private final Set<QueuedJob> settled = new HashSet<>();
  private final Map<String, List<String>> problems = new LinkedHashMap<>();
  private int unfinished;
  private int withGpus;

  /** Takes only the jobs of {@code user}. {@code defaultProfile} is for those that name none. */
  public LedgerPass(
      Ledger ledger,
      Function<Optional<String>, JobRepository> clusters,
      InstantSource clock,
      String user,
      Estimator estimator,
      Optional<String> defaultProfile) {
    this.ledger = ledger;
    this.clusters = clusters;
    this.clock = clock;
    this.user = user;
    this.estimator = estimator;
    this.defaultProfile = defaultProfile;
    ledger.processed().forEach(job -> recorded.add(job.key()));
  }

  public void takeQueued() {
    Map<Optional<String>, List<QueuedJob>> byCluster = new LinkedHashMap<>();
    ledger
        .queued()
        .forEach(job -> byCluster.computeIfAbsent(job.cluster(), _ -> new ArrayList<>()).add(job));
    for (List<QueuedJob> all : byCluster.values()) {
      all.stream().gather(Gatherers.windowFixed(JobQuery.MAX_IDS)).forEach(this::takeQueued);
    }
  }

  private void takeQueued(List<QueuedJob> queue) {
    List<JobRecord> records =
        read(queue.getFirst().cluster(), own().withIds(queue.stream().map(QueuedJob::id).toList()));
    Map<String, List<JobRecord>> byName = new HashMap<>();
    for (JobRecord job : records) {
      Stream.of(job.label(), Long.toString(job.rawId()), JobId.leaderOf(job.label()))
          .distinct()
          .forEach(name -> byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(job));
    }
    for (QueuedJob queued : queue) {
      List<JobRecord> own = byName.getOrDefault(queued.id().text(), List.of());
      boolean complete = true;
      for (Job job : missing(own)) {
        complete &= take(job, queued.cpuProfile().or(() -> defaultProfile));
      }
      if (own.isEmpty()) {
        leave(
            queued.id().text(),
            "not among your jobs in Slurm's accounting. A new job takes a few seconds to appear.");
      } else if (own.stream().anyMatch(job -> job.isCurrent() && !job.hasEnded())) {
        unfinished++;
      } else if (complete) {
        settled.add(queued);
      }
    }
  }

  /** Takes the jobs of the last {@code span}, or all, however they were submitted. */
  public void takePast(Optional<Duration> span) {
    long since = span.map(length -> clock.instant().minus(length).getEpochSecond()).orElse(0L);
    missing(read(Optional.empty(), own().since(since))).forEach(job -> take(job, defaultProfile));
  }

  /** Writes the ledger, which is locked for this step alone. */
  public Result finish() {
    return new Result(
        estimated.isEmpty() && settled.isEmpty() ? List.of() : ledger.record(estimated, settled),
        unfinished,
        withGpus,
        problems);
  }

  private JobQuery own() {
    return JobQuery.of(JobScope.ofUser(user));
  }

  private List<JobRecord> read(Optional<String> cluster, JobQuery query) {
    List<JobRecord> jobs = new ArrayList<>();
    clusters.apply(cluster).forEach(query, Set.of(Detail.ALLOCATION), jobs::add);
    prefetch(jobs);
    return jobs;
  }

  /** The ended rows that the ledger lacks. GUILT can have recorded one by its raw id. */
  private List<Job> missing(List<JobRecord> jobs) {
    return jobs.stream()
        .flatMap(job -> job.rows().stream())
        .map(Row::job)
        .filter(job -> !job.running())
        .filter(
            job ->
                !recorded.contains(key(job.label(), job))
                    && !recorded.contains(key(Long.toString(job.rawId()), job)))
        .toList();
  }

  private void prefetch(List<JobRecord> records) {
    List<Job> jobs =
        missing(records).stream().sorted(Comparator.comparingLong(Job::start)).toList();
    // Jobs within a week of each other share their calls to the API.
    for (int i = 0; i < jobs.size(); ) {
      long start = jobs.get(i).start();
      long end = start;
      for (; i < jobs.size() && jobs.get(i).start() <= end + Duration.ofDays(7).toSeconds(); i++) {
        end = Math.max(end, jobs.get(i).end());
      }
      estimator.carbon().prefetch(start, end);
    }
  }

  private boolean take(Job job, Optional<String> profile) {
    if (!tried.add(key(job.label(), job))) {
      return false;
    }
    try {
      ProcessedJob processed = estimator.estimate(job, profile);
      estimated.add(processed);
      recorded.add(processed.key());
      withGpus += job.allocation().usesGpu() ? 1 : 0;
      return true;
    } catch (Failure e) {
      leave(job.label(), Failure.reason(e));
      return false;
    }
  }

  private void leave(String id, String reason) {
    problems.computeIfAbsent(reason, _ -> new ArrayList<>()).add(id);
  }

  private static ProcessedJob.Key key(String id, Job job) {
    return new ProcessedJob.Key(id, Instant.ofEpochSecond(job.start()));
  }
}
