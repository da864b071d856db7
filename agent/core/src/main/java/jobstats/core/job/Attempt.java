package jobstats.core.job;

import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * One run of a job. A requeued job has several, and a resized one has a row for each size.
 *
 * @param job over all rows, with the largest allocation
 * @param rows oldest first
 */
public record Attempt(Job job, JobDetails details, List<Row> rows, SlurmCounts counts) {

  /** A row by itself. */
  public static Attempt of(JobDetails details, Row row) {
    return new Attempt(row.job(), details, List.of(row), SlurmCounts.NONE);
  }

  /** This attempt with the size that it had next. */
  public Attempt then(Attempt later) {
    Job next = later.job;
    Job larger = next.allocation().cpus() > job.allocation().cpus() ? next : job;
    Job whole =
        new Job(
            job.cluster(),
            job.rawId(),
            job.label(),
            job.sluid(),
            job.start(),
            next.end(),
            job.suspended() + next.suspended(),
            next.running(),
            job.resized(),
            larger.allocation(),
            larger.nodeList());
    return new Attempt(
        whole,
        later.details.eligibleAt(details.submission().eligible()),
        Stream.concat(rows.stream(), later.rows.stream()).toList(),
        counts.then(later.counts));
  }

  public JobState state() {
    return rows.getLast().state();
  }

  /**
   * This, which has no end, cut off at its time limit. Without a limit nothing counts, as after
   * Slurm's own repair. It stays {@link Job#running}, since its row may still get an end.
   */
  public Attempt asRunaway() {
    Row last = rows.getLast();
    long end =
        Math.max(last.job().start(), job.start() + job.suspended() + details.timeLimit().orElse(0));
    Row cut =
        new Row(
            last.job().until(end),
            last.key(),
            JobState.RUNAWAY,
            last.comment(),
            last.newest(),
            last.recordedStart());
    return new Attempt(
        job.until(end),
        details,
        Stream.concat(rows.stream().limit(rows.size() - 1), Stream.of(cut)).toList(),
        counts);
  }

  /** Whether it is one row of a resized job, to which none of Slurm's counts can be put down. */
  public boolean isOneOfSeveralSizes() {
    return rows.size() == 1 && (job.resized() || state() == JobState.RESIZING);
  }

  public boolean isRunaway() {
    return state() == JobState.RUNAWAY;
  }

  /** The seconds from its eligible time to its start. Empty if Slurm recorded no such time. */
  public OptionalLong waited() {
    long eligible = details.submission().eligible();
    return eligible == 0 || eligible > job.start() || job.resized()
        ? OptionalLong.empty()
        : OptionalLong.of(job.start() - eligible);
  }

  /** The bytes that it held over all nodes, which can be more than it asked for. */
  public OptionalDouble memory() {
    return job.allocation().memory().isPresent()
        ? job.allocation().memory()
        : details.requestedMemory();
  }

  /** Each row by itself. */
  public Stream<Attempt> sizes() {
    return rows.stream().map(row -> of(details, row));
  }
}
