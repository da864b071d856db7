package jobstats.insight.usage;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.js1.Js1;
import jobstats.core.process.SideTasks;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.SummaryLookup;

/**
 * Assesses the rows of one query, each once. Steps make sacct several times slower, so they are
 * read afterwards, and only for the rows that have no summary.
 */
final class CountingReader<T> {
  /** A call spends about three quarters of its time in two exchanges, while slurmdbd is idle. */
  private static final int CALLS_AT_ONCE = 4;

  private final JobRepository source;
  private final Assessments assessments;
  private final Function<JobRecord, Stream<Attempt>> rows;
  private final Function<Stream<Assessment>, T> prepare;
  private final Consumer<T> sink;
  private final UncountedRows uncounted = new UncountedRows();

  /** The labels of the waiting tasks whose raw id would stand for their whole array. */
  private final Map<Long, JobId> leaders = new ConcurrentHashMap<>();

  /** {@code rows} and {@code prepare} run on several threads, and {@code sink} on the caller's. */
  CountingReader(
      JobRepository source,
      Assessments assessments,
      Function<JobRecord, Stream<Attempt>> rows,
      Function<Stream<Assessment>, T> prepare,
      Consumer<T> sink) {
    this.source = source;
    this.assessments = assessments;
    this.rows = rows;
    this.prepare = prepare;
    this.sink = sink;
  }

  void read(JobQuery query, Set<Detail> details) {
    boolean onlyComments = assessments.summaries().external().isEmpty();
    try (JobList jobs = source.find(query, details)) {
      assess(
          jobs,
          row -> !(onlyComments && Js1.isLackingIn(row.rows().getFirst().comment()) && defers(row)),
          job -> !(wantsCounts(job) && defers(job.attempt())));
      count(query.scope(), Detail.plus(details, Detail.COUNTS));
      if (uncounted.waiting() > 0) {
        assess(jobs, row -> uncounted.take(row.job()), _ -> true);
      }
    }
  }

  private boolean wantsCounts(Assessment job) {
    return job.summary().isEmpty()
        && (assessments.prometheus().config().isOff()
            || !job.lacksSummaryAs(SummaryLookup.Cause.TOO_SHORT));
  }

  /** Puts the row aside if Slurm can have counts for it, and returns whether it did. */
  private boolean defers(Attempt row) {
    if (row.job().running() || row.isOneOfSeveralSizes()) {
      return false;
    }
    Job job = row.job();
    uncounted.add(job);
    if (job.label().startsWith(job.rawId() + "_") && !job.label().contains("[")) {
      leaders.put(job.rawId(), new JobId(job.label()));
    }
    return true;
  }

  /** Assesses the waiting rows with their steps, until a call fails. */
  private void count(JobScope scope, Set<Detail> details) {
    long[] ids = uncounted.waitingIds();
    Iterator<List<JobId>> batches =
        JobQuery.batches(
                () -> Arrays.stream(ids).mapToObj(id -> leaders.getOrDefault(id, JobId.of(id))))
            .iterator();
    Deque<Supplier<JobList>> calls = new ArrayDeque<>();
    try (SideTasks tasks = new SideTasks()) {
      while (batches.hasNext() || !calls.isEmpty()) {
        while (batches.hasNext() && calls.size() < CALLS_AT_ONCE) {
          JobQuery query = JobQuery.of(scope).withIds(batches.next());
          calls.add(tasks.start(() -> source.find(query, details)));
        }
        JobList found;
        try {
          found = calls.remove().get();
        } catch (Failure e) {
          assessments.log().warn(Failure.reason(e) + "\nGoing on without Slurm's own counts.");
          return;
        }
        try (found) {
          assess(found, row -> uncounted.take(row.job()), _ -> true);
        }
      }
    }
  }

  private void assess(JobList jobs, Predicate<Attempt> wanted, Predicate<Assessment> done) {
    assessments.forEach(
        jobs::forEach,
        job -> rows.apply(job).filter(wanted).toList(),
        Effort.STORED,
        some -> prepare.apply(some.stream().filter(done)),
        sink);
  }
}
