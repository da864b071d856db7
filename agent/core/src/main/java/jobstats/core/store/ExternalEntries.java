package jobstats.core.store;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/**
 * What the external database has under one raw id.
 *
 * @param shared the id's one row in Princeton's tables
 * @param attempts the summaries whose attempts are known
 */
record ExternalEntries(Optional<SharedEntry> shared, SortedMap<Span, Js1> attempts) {
  static final ExternalEntries NONE =
      new ExternalEntries(Optional.empty(), Collections.emptySortedMap());

  /** An attempt's times, which tell it from all others with its id. */
  record Span(long start, long end) implements Comparable<Span> {
    static Span of(Job job) {
      return new Span(job.start(), job.end());
    }

    /** For a summary of no job that Slurm still knows. No attempt has these times. */
    static Span unknown(SharedEntry entry) {
      return new Span(entry.written(), 0);
    }

    @Override
    public int compareTo(Span other) {
      return end == other.end ? Long.compare(start, other.start) : Long.compare(end, other.end);
    }
  }

  /** The summary of {@code row}, as far as a reader can tell who sees no other row of the id. */
  Optional<Js1> of(Row row) {
    if (row.job().running()) {
      return Optional.empty();
    }
    return own(row.job())
        .or(
            () ->
                unclaimed()
                    .filter(entry -> entry.isOf(row, seemsLast(row)))
                    .map(SharedEntry::comment));
  }

  /** The shared entry, if another program or an earlier release wrote it. */
  Optional<SharedEntry> unclaimed() {
    return shared.filter(entry -> !attempts.containsValue(entry.comment()));
  }

  /** These, with an unclaimed entry given to its attempt. {@code rows} are all of the id's. */
  ExternalEntries claimedAmong(List<Row> rows) {
    return unclaimed()
        .flatMap(
            entry ->
                rows.stream()
                    .filter(entry::fits)
                    .map(row -> Span.of(row.job()))
                    .max(Comparator.naturalOrder())
                    .filter(span -> !attempts.containsKey(span))
                    .map(span -> with(span, entry.comment())))
        .orElse(this);
  }

  /** Whether "no data" for {@code row} would take the place of what may be its only summary. */
  boolean mayHaveSummaryOf(Row row) {
    return of(row)
        .or(
            () ->
                unclaimed()
                    .filter(entry -> row.newest() && entry.written() >= row.job().start())
                    .map(SharedEntry::comment))
        .filter(comment -> !comment.isMarker())
        .isPresent();
  }

  /** The one of an id's {@code writes} that replaces the shared entry: that of its last attempt. */
  Optional<Write> toShare(List<Write> writes) {
    return writes.stream()
        .max(Comparator.comparing(write -> Span.of(write.row().job())))
        .filter(write -> !hasLaterThan(write.row().job()))
        .filter(write -> write.row().newest() || isShared(write.row().job()));
  }

  /** The attempts after {@code writes}. What is pushed out of the shared entry is kept. */
  SortedMap<Span, Js1> after(List<Write> writes) {
    SortedMap<Span, Js1> all = new TreeMap<>(attempts);
    unclaimed()
        .filter(entry -> !entry.comment().isMarker() && toShare(writes).isPresent())
        .ifPresent(entry -> all.put(Span.unknown(entry), entry.comment()));
    writes.forEach(write -> all.put(Span.of(write.row().job()), write.comment()));
    return all;
  }

  private ExternalEntries with(Span span, Js1 comment) {
    SortedMap<Span, Js1> all = new TreeMap<>(attempts);
    all.put(span, comment);
    return new ExternalEntries(shared, all);
  }

  /** A row that is read without the one before its resize can have the whole job's start. */
  private Optional<Js1> own(Job job) {
    return Optional.ofNullable(attempts.get(Span.of(job)))
        .or(
            () ->
                attempts.subMap(Span.of(job), new Span(job.end(), job.end())).entrySet().stream()
                    .findFirst()
                    .map(Map.Entry::getValue));
  }

  private boolean isShared(Job job) {
    return shared.isPresent() && own(job).equals(shared.map(SharedEntry::comment));
  }

  /** sacct leaves out the rows of other times, and under PrivateData those of other users. */
  private boolean seemsLast(Row row) {
    return row.newest()
        && row.state() != JobState.REQUEUED
        && row.state() != JobState.RESIZING
        && !hasLaterThan(row.job());
  }

  private boolean hasLaterThan(Job job) {
    return !attempts.isEmpty() && attempts.lastKey().compareTo(Span.of(job)) > 0;
  }
}
