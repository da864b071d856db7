package jobstats.core.slurm;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;

/** All rows of one job, or of an array's pending tasks. */
public final class JobRecord {
  private final List<SacctRow> lines;
  private final boolean current;
  private final Instant now;

  JobRecord(List<SacctRow> lines, boolean current, Instant now) {
    this.lines = lines;
    this.current = current;
    this.now = now;
  }

  /** The jobs that had one id, oldest first. */
  static List<JobRecord> of(List<SacctRow> all, Instant now) {
    // A federation's other clusters each revoke their copy of a job.
    List<SacctRow> lines =
        all.stream()
            .filter(line -> line.state() != JobState.REVOKED)
            .sorted(Comparator.comparingLong(line -> line.number(Field.SUBMIT)))
            .toList();
    List<JobRecord> jobs = new ArrayList<>();
    for (int first = 0, next = 1; next <= lines.size(); next++) {
      if (next == lines.size() || !lines.get(next - 1).goesOnIn(lines.get(next))) {
        jobs.add(new JobRecord(lines.subList(first, next), next == lines.size(), now));
        first = next;
      }
    }
    return jobs;
  }

  /** As sacct prints it: {@code 7}, {@code 7_3}, {@code 7_[4-9]} or {@code 7+1}. */
  public String label() {
    return lines.getLast().get(Field.JOB_ID);
  }

  public long rawId() {
    return lines.getLast().rawId();
  }

  public String user() {
    return lines.getLast().get(Field.USER);
  }

  public long uid() {
    return lines.getLast().number(Field.UID);
  }

  public String name() {
    return lines.getLast().get(Field.NAME);
  }

  /** The AdminComment of its newest row, which may not have started. */
  public String comment() {
    return lines.getLast().get(Field.COMMENT);
  }

  public String userComment() {
    return lines.getLast().get(Field.USER_COMMENT);
  }

  /**
   * The GPUs that it asked for; an exclusive job holds more. Empty if no row says. The least of its
   * rows counts, as newer releases of Slurm replace a resized job's request by its allocation.
   */
  public OptionalInt requestedGpus() {
    return lines.stream()
        .map(line -> line.get(Field.REQUESTED_TRES))
        .filter(tres -> !tres.isEmpty())
        .mapToInt(tres -> Allocation.parse(tres, 1).gpus())
        .min();
  }

  /** Whether no later job has its id. */
  public boolean isCurrent() {
    return current;
  }

  /** Whether no attempt runs, or is still to come. */
  public boolean hasEnded() {
    JobState state = lines.getLast().state();
    return lines.getLast().hasEnded() && state != JobState.REQUEUED && state != JobState.RESIZING;
  }

  /** Those that have started, oldest first. */
  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).hasStarted()) {
        long resizedAt = i == 0 ? 0 : lines.get(i - 1).resizedAt(lines.get(i));
        rows.add(lines.get(i).row(now, resizedAt, current && i == lines.size() - 1));
      }
    }
    return rows;
  }

  /** Those that have started, oldest first. */
  public List<Attempt> attempts() {
    SacctRow first = lines.getFirst();
    if (lines.size() == 1 && first.hasStarted()) {
      return List.of(
          Attempt.of(first.details(), List.of(first.row(now, 0, current)), first.counts()));
    }
    Iterator<SacctRow> started = lines.stream().filter(SacctRow::hasStarted).iterator();
    List<Attempt> attempts = new ArrayList<>();
    for (List<Row> rows : Attempt.group(rows())) {
      SacctRow line = started.next();
      SlurmCounts counts = line.counts();
      for (int i = 1; i < rows.size(); i++) {
        line = started.next();
        counts = counts.then(line.counts());
      }
      attempts.add(Attempt.of(line.details(), rows, counts));
    }
    return attempts;
  }

  /** The newest attempt that has started, if there is one. */
  public List<Attempt> lastAttempt() {
    List<Attempt> all = attempts();
    return all.subList(Math.max(0, all.size() - 1), all.size());
  }

  /** How many attempts have started besides the newest row's. */
  public int earlierAttempts() {
    return lines.size() == 1 ? 0 : attempts().size() - (lines.getLast().hasStarted() ? 1 : 0);
  }

  /**
   * Its newest attempt, unless that has not started or a later job has its id: what sacct shows.
   */
  public List<Attempt> presentAttempt() {
    return current && lines.getLast().hasStarted() ? lastAttempt() : List.of();
  }

  public boolean hasStarted() {
    return lines.stream().anyMatch(SacctRow::hasStarted);
  }

  public long submitted() {
    return lines.getFirst().number(Field.SUBMIT);
  }
}
