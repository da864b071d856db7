package jobstats.insight.usage;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.js1.Js1;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.SummaryLookup;

/**
 * Assesses the rows of one query, each once. Steps make sacct several times slower, so they are
 * read afterwards, and only for the rows that have no summary.
 */
final class CountingReader<T> {
  private static final int IDS_AT_ONCE = 1000;

  /** slurmdbd reads each job's steps by themselves, so a call for more may not end in time. */
  private static final int MOST_IN_ONE_CALL = 20_000;

  private final JobRepository source;
  private final Assessments assessments;
  private final Function<JobRecord, Stream<Attempt>> rows;
  private final Function<Stream<Assessment>, T> prepare;
  private final Consumer<T> sink;
  private final UncountedRows uncounted = new UncountedRows();
  private long listed;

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
    Set<Detail> counted = Detail.plus(details, Detail.COUNTS);
    if (assessments.prometheus().config().isOff()) {
      try (JobList jobs = source.find(query, counted)) {
        assess(jobs, _ -> true, _ -> true);
      }
      return;
    }
    boolean onlyComments = assessments.summaries().external().isEmpty();
    try (JobList jobs = source.find(query, details)) {
      assess(
          jobs,
          row -> !(onlyComments && Js1.isLackingIn(row.rows().getFirst().comment()) && defers(row)),
          job -> !(wantsCounts(job) && defers(job.attempt())));
      // Where most rows wait, one call for them all is faster than many by id.
      if (listed <= MOST_IN_ONE_CALL && uncounted.waiting() > Math.max(IDS_AT_ONCE, listed / 2)) {
        count(query, counted).ifPresent(assessments.log()::debug);
      }
      Arrays.stream(uncounted.waitingIds())
          .mapToObj(JobId::of)
          .gather(Gatherers.windowFixed(IDS_AT_ONCE))
          .map(ids -> count(JobQuery.of(query.scope()).withIds(ids), counted))
          .flatMap(Optional::stream)
          .findFirst()
          .ifPresent(
              reason -> assessments.log().warn(reason + "\nGoing on without Slurm's own counts."));
      if (uncounted.waiting() > 0) {
        assess(jobs, row -> uncounted.take(row.job()), _ -> true);
      }
    }
  }

  private static boolean wantsCounts(Assessment job) {
    return job.summary().isEmpty() && !job.lacksSummaryAs(SummaryLookup.Cause.TOO_SHORT);
  }

  /** Puts the row aside if Slurm can have counts for it, and returns whether it did. */
  private boolean defers(Attempt row) {
    if (row.job().running() || row.isOneOfSeveralSizes()) {
      return false;
    }
    uncounted.add(row.job());
    return true;
  }

  /** Assesses the waiting rows that the query finds. Returns why it found none, if it failed. */
  private Optional<String> count(JobQuery query, Set<Detail> details) {
    JobList found;
    try {
      found = source.find(query, details);
    } catch (Failure e) {
      return Optional.of(Failure.reason(e));
    }
    try (found) {
      assess(found, row -> uncounted.take(row.job()), _ -> true);
    }
    return Optional.empty();
  }

  private void assess(JobList jobs, Predicate<Attempt> wanted, Predicate<Assessment> done) {
    assessments.forEach(
        each -> jobs.forEach(each.andThen(_ -> listed++)),
        job -> rows.apply(job).filter(wanted).toList(),
        Effort.STORED,
        some -> prepare.apply(some.stream().filter(done)),
        sink);
  }
}
