package jobstats.backfill.pass;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.backfill.goal.JobOutcome;
import jobstats.backfill.goal.Verdict;
import jobstats.backfill.scan.Bookmarks;
import jobstats.backfill.scan.Candidate;
import jobstats.backfill.scan.Span;
import jobstats.core.fault.Failure;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.store.Outcome;

/** Carries out verdicts, and counts them in the pass's result. */
public final class VerdictRecorder {

  /** sacctmgr is not used on a job that Slurm may still requeue, which is no fault. */
  private static final Duration JUST_ENDED = Duration.ofMinutes(2);

  private final VerdictWriter writer;
  private final SetUpCheck setUp;
  private final PassResult result;
  private final Bookmarks marks;
  private final PassObserver observer;
  private final InstantSource clock;
  private long written;

  public VerdictRecorder(
      VerdictWriter writer,
      SetUpCheck setUp,
      PassResult result,
      Bookmarks marks,
      PassObserver observer,
      InstantSource clock) {
    this.writer = writer;
    this.setUp = setUp;
    this.result = result;
    this.marks = marks;
    this.observer = observer;
    this.clock = clock;
  }

  long written() {
    return written;
  }

  List<Candidate> due(Span slice, List<Candidate> candidates) {
    return marks.due(slice, candidates, clock.instant());
  }

  /** Notes rows that the pass will not come to. */
  void abandon(List<Candidate> rows) {
    rows.forEach(result::miss);
  }

  /** Applies the verdicts, newest first, until the pass has written {@code quota} jobs. */
  void settle(
      List<Candidate> batch,
      List<Verdict> verdicts,
      long quota,
      Optional<BatchBisector.Halt> halt) {
    Set<Long> judged =
        verdicts.stream()
            .map(verdict -> verdict.row().key().orElseThrow())
            .collect(Collectors.toSet());
    batch.stream()
        .filter(row -> !judged.contains(row.key()))
        .forEach(halt.isEmpty() ? marks::forget : result::miss);
    List<Verdict.Put> puts = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      switch (verdict) {
        case Verdict.Put put -> puts.add(put);
        case Verdict.Leave leave -> note(leave.row(), leave.outcome(), leave.reason());
        case Verdict.Fail fail when halt.isPresent() && BatchBisector.isUnanswered(fail) -> {
          breakDown(fail.row(), Failure.reason(fail.cause()));
          if (halt.get() == BatchBisector.Halt.NO_PROGRESS) {
            marks.postpone(candidate(fail.row()), clock.instant());
          }
        }
        case Verdict.Fail fail -> fail(fail.row(), Failure.reason(fail.cause()));
      }
    }
    List<Verdict.Put> rest = trusted(puts);
    while (!rest.isEmpty() && written < quota) {
      int count = (int) Math.min(rest.size(), quota - written);
      write(rest.subList(0, count));
      rest = rest.subList(count, rest.size());
    }
    rest.forEach(put -> result.miss(candidate(put.row())));
    observer.advanced(batch.size());
  }

  private List<Verdict.Put> trusted(List<Verdict.Put> puts) {
    puts.stream()
        .filter(put -> !put.comment().isMarker() && Js1.in(put.old()).isEmpty())
        .forEach(put -> setUp.hadData(put.row().job()));
    Optional<String> doubt =
        puts.stream()
            .filter(put -> put.comment().equals(Js1.NONE))
            .findFirst()
            .flatMap(put -> setUp.doubt(put.row().job()))
            .or(setUp::knownDoubt);
    List<Verdict.Put> trusted = new ArrayList<>();
    for (Verdict.Put put : puts) {
      // A wrong label hides a short job's exact values too.
      doubt
          .filter(_ -> put.comment().isMarker())
          .ifPresentOrElse(reason -> breakDown(put.row(), reason), () -> trusted.add(put));
    }

    trusted.sort(Comparator.comparingLong((Verdict.Put put) -> put.row().job().end()).reversed());
    return trusted;
  }

  private void write(List<Verdict.Put> puts) {
    Iterator<Outcome> outcomes;
    try {
      outcomes = writer.write(puts).iterator();
    } catch (Failure e) {
      puts.forEach(put -> breakDown(put.row(), Failure.reason(e)));
      throw e;
    }
    for (Verdict.Put put : puts) {
      Row row = put.row();
      switch (outcomes.next()) {
        case Outcome.Stored _ -> {
          written++;
          note(row, JobOutcome.of(put.comment()), "");
        }
        case Outcome.Overtaken _ -> note(row, JobOutcome.KEPT, "someone else wrote first");
        case Outcome.Refused(String reason) when put.comment().fitsColumn() ->
            note(row, JobOutcome.KEPT, reason);
        case Outcome.Refused(String reason) -> fail(row, reason);
        case Outcome.RetryLater(String reason)
            when row.job().end() > clock.instant().minus(JUST_ENDED).getEpochSecond() ->
            note(row, JobOutcome.WAITING, reason);
        case Outcome.RetryLater(String reason) -> fail(row, reason);
      }
    }
  }

  private void note(Row row, JobOutcome outcome, String reason) {
    result.add(outcome);
    marks.forget(candidate(row));
    if (outcome == JobOutcome.WAITING) {
      result.miss(candidate(row));
    }
    observer.job(row.job(), outcome, reason);
  }

  /** The job's own fault, which makes it wait ever longer for its turn. */
  private void fail(Row row, String reason) {
    result.add(JobOutcome.FAILED);
    result.miss(candidate(row));
    marks.postpone(candidate(row), clock.instant());
    observer.job(row.job(), JobOutcome.FAILED, reason);
  }

  /** A fault of many jobs, which the result tells once. */
  private void breakDown(Row row, String reason) {
    result.add(JobOutcome.FAILED);
    result.miss(candidate(row));
    result.breakDown(reason);
  }

  private static Candidate candidate(Row row) {
    return new Candidate(row.key().orElseThrow(), row.job().end());
  }
}
