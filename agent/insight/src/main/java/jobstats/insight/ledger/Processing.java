package jobstats.insight.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.slurm.SacctRow;

/**
 * One pass that turns ended jobs into processed ones. A job that cannot be does not stop the rest.
 */
public final class Processing {
  private static final Set<JobState> GOING_ON =
      EnumSet.of(
          JobState.PENDING,
          JobState.RUNNING,
          JobState.SUSPENDED,
          JobState.REQUEUED,
          JobState.RESIZING);

  /**
   * What a pass did.
   *
   * @param unfinished how many queued jobs have not ended
   * @param withGpus how many of the jobs had GPUs, which the estimate leaves out
   * @param problems the ids of the jobs that were left, by reason
   */
  public record Outcome(
      List<ProcessedJob> added, int unfinished, int withGpus, Map<String, List<String>> problems) {}

  private final Ledger ledger;
  private final History history;
  private final Estimator estimator;
  private final Optional<String> defaultProfile;
  private final Set<ProcessedJob.Key> recorded;
  private final Set<ProcessedJob.Key> tried = new HashSet<>();
  private final List<ProcessedJob> estimated = new ArrayList<>();
  private final Set<QueuedJob> settled = new HashSet<>();
  private final Map<String, List<String>> problems = new LinkedHashMap<>();
  private int unfinished;
  private int withGpus;

  /** {@code defaultProfile} is for the jobs that name none. */
  public Processing(
      Ledger ledger, History history, Estimator estimator, Optional<String> defaultProfile) {
    this.ledger = ledger;
    this.history = history;
    this.estimator = estimator;
    this.defaultProfile = defaultProfile;
    this.recorded =
        ledger.processed().stream()
            .map(ProcessedJob::key)
            .collect(Collectors.toCollection(HashSet::new));
  }

  public void takeQueued() {
    Map<QueuedJob, List<SacctRow>> found = history.of(ledger.queued());
    prefetch(found.values().stream().flatMap(List::stream).toList());
    found.forEach(
        (queued, rows) -> {
          boolean complete = true;
          for (Job job : missing(rows)) {
            complete &= take(job, queued.cluster(), queued.cpuProfile().or(() -> defaultProfile));
          }
          Map<Long, JobState> latest = new HashMap<>();
          rows.forEach(row -> latest.put(row.rawId(), row.state()));
          if (rows.isEmpty()) {
            leave(
                queued.id().text(),
                "not among your jobs in Slurm's accounting. A new job takes a few seconds to"
                    + " appear.");
          } else if (latest.values().stream().anyMatch(GOING_ON::contains)) {
            unfinished++;
          } else if (complete) {
            settled.add(queued);
          }
        });
  }

  /** Takes the jobs of the last {@code span}, or all, however they were submitted. */
  public void takePast(Optional<Duration> span) {
    List<SacctRow> rows = history.past(span);
    prefetch(rows);
    missing(rows).forEach(job -> take(job, Optional.empty(), defaultProfile));
  }

  /** Writes the ledger, which is locked for this step alone. */
  public Outcome finish() {
    return new Outcome(
        estimated.isEmpty() && settled.isEmpty() ? List.of() : ledger.record(estimated, settled),
        unfinished,
        withGpus,
        problems);
  }

  /** The ended attempts that the ledger lacks. GUILT can have recorded one by its raw id. */
  private List<Job> missing(List<SacctRow> rows) {
    return rows.stream()
        .filter(row -> row.hasStarted() && row.hasEnded())
        .map(row -> row.job(Instant.EPOCH, false))
        .filter(
            job ->
                !recorded.contains(key(job.label(), job))
                    && !recorded.contains(key(Long.toString(job.rawId()), job)))
        .toList();
  }

  private void prefetch(List<SacctRow> rows) {
    List<Job> jobs = missing(rows).stream().sorted(Comparator.comparingLong(Job::start)).toList();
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

  private boolean take(Job job, Optional<String> cluster, Optional<String> profile) {
    if (!tried.add(key(job.label(), job))) {
      return false;
    }
    try {
      ProcessedJob processed = estimator.estimate(job, cluster, profile);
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
