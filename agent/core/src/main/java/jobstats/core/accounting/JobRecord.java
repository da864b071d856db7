package jobstats.core.accounting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;

/** The rows of one job, or of an array's pending tasks. Only this groups rows into attempts. */
public final class JobRecord {
  /** Slurm takes far longer to use an id again. */
  private static final long SAME_JOB_SECONDS = 86_400;

  private final List<? extends AccountingRow> lines;
  private final boolean current;

  private JobRecord(List<? extends AccountingRow> lines, boolean current) {
    this.lines = lines;
    this.current = current;
  }

  public static JobRecord of(AccountingRow only) {
    return new JobRecord(List.of(only), true);
  }

  /** The jobs that had one raw id, oldest first. */
  public static List<JobRecord> of(List<? extends AccountingRow> all) {
    // A federation's other clusters each revoke their copy of a job.
    List<? extends AccountingRow> lines =
        all.stream()
            .filter(line -> line.state() != JobState.REVOKED)
            .sorted(Comparator.comparingLong(AccountingRow::submitted))
            .toList();
    List<JobRecord> jobs = new ArrayList<>();
    for (int first = 0, next = 1; next <= lines.size(); next++) {
      if (next == lines.size() || !isSameJob(lines.get(next - 1), lines.get(next))) {
        jobs.add(new JobRecord(lines.subList(first, next), next == lines.size()));
        first = next;
      }
    }
    return jobs;
  }

  /** The same job, with more known of each row. */
  public JobRecord withLines(UnaryOperator<AccountingRow> change) {
    return new JobRecord(lines.stream().map(change).toList(), current);
  }

  /** The same job, with those of these rows that are sizes before its first or after its last. */
  public JobRecord withSizes(List<? extends AccountingRow> rows) {
    List<? extends AccountingRow> known =
        rows.stream().sorted(Comparator.comparingLong(AccountingRow::submitted)).toList();
    List<AccountingRow> all = new ArrayList<>(lines);
    for (AccountingRow row : known.reversed()) {
      if (row.submitted() < all.getFirst().submitted() && resizedAt(row, all.getFirst()) > 0) {
        all.addFirst(row);
      }
    }
    for (AccountingRow row : known) {
      if (row.submitted() > all.getLast().submitted() && resizedAt(all.getLast(), row) > 0) {
        all.addLast(row);
      }
    }
    return new JobRecord(all, current);
  }

  /** As sacct prints it: {@code 7}, {@code 7_3}, {@code 7_[4-9]} or {@code 7+1}. */
  public String label() {
    return lines.getLast().label();
  }

  /** Oldest first. */
  public List<? extends AccountingRow> lines() {
    return lines;
  }

  public long rawId() {
    return lines.getLast().rawId();
  }

  public long submitted() {
    return lines.getFirst().submitted();
  }

  /** Those of its newest row, which may not have started. */
  public JobDetails details() {
    return lines.getLast().details();
  }

  /** The AdminComment of its newest row. */
  public String comment() {
    return lines.getLast().comment();
  }

  public String userComment() {
    return lines.getLast().userComment();
  }

  /**
   * The GPUs that it asked for; an exclusive job holds more. Empty if no row says. The least of its
   * rows counts, as newer releases of Slurm replace a resized job's request by its allocation.
   */
  public OptionalInt requestedGpus() {
    return lines.stream().flatMapToInt(line -> line.requestedGpus().stream()).min();
  }

  /** Whether no later job has its id. */
  public boolean isCurrent() {
    return current;
  }

  public boolean hasStarted() {
    return lines.stream().anyMatch(line -> line.start() > 0);
  }

  /** Whether no attempt runs, or is still to come. */
  public boolean hasEnded() {
    return lines.getLast().end() > 0 && !goesOn(lines.getLast());
  }

  /** Whether it is in the queue, for its first attempt or a later one. */
  public boolean isWaiting() {
    return lines.getLast().start() == 0 && !hasEnded();
  }

  /** How it ended, if that was while it waited for its first attempt or a later one. */
  public Optional<JobState> endInQueue() {
    return Optional.of(lines.getLast().state())
        .filter(state -> state.isEnd() && lines.getLast().start() == 0 && hasEnded());
  }

  /** Those that have started, oldest first. */
  public List<Row> rows() {
    return attempts().stream().flatMap(attempt -> attempt.rows().stream()).toList();
  }

  /** Those that have started, oldest first. */
  public List<Attempt> attempts() {
    List<Attempt> attempts = new ArrayList<>(1);
    for (int i = 0; i < lines.size(); i++) {
      AccountingRow line = lines.get(i);
      if (line.start() > 0) {
        long resizedAt = i == 0 ? 0 : resizedAt(lines.get(i - 1), line);
        Row row = line.row(resizedAt, current && i == lines.size() - 1);
        Attempt own = new Attempt(row.job(), line.details(), List.of(row), line.counts());
        attempts.add(resizedAt > 0 && !attempts.isEmpty() ? attempts.removeLast().then(own) : own);
      }
    }
    return attempts;
  }

  /** The newest attempt that has started, if there is one. */
  public List<Attempt> lastAttempt() {
    List<Attempt> all = attempts();
    return all.subList(Math.max(0, all.size() - 1), all.size());
  }

  /** The same, unless it waits again or a later job has its id. */
  public List<Attempt> presentAttempt() {
    return current && lines.getLast().start() > 0 ? lastAttempt() : List.of();
  }

  /** How many attempts came before the last that has started. */
  public int earlierAttempts() {
    return lines.size() == 1 ? 0 : Math.max(0, attempts().size() - 1);
  }

  private static boolean goesOn(AccountingRow line) {
    return line.state() == JobState.REQUEUED || line.state() == JobState.RESIZING;
  }

  private static boolean isSameJob(AccountingRow line, AccountingRow later) {
    long gap = later.submitted() - Math.max(line.submitted(), line.end());
    return line.details().user().equals(later.details().user())
        && (goesOn(line) || gap <= SAME_JOB_SECONDS);
  }

  /** When {@code line} ended, if that was a resize which {@code later} continues; else 0. */
  private static long resizedAt(AccountingRow line, AccountingRow later) {
    long begins = Math.min(later.start(), later.submitted());
    return line.state() == JobState.RESIZING && line.end() + 1 >= begins ? line.end() : 0;
  }
}
