package jobstats.core.store;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/**
 * Stores each attempt's summary in the external database, and may mirror it to Slurm's.
 *
 * @param accounting tells whose the entries are that other writers left
 */
record ExternalStore(ExternalTables tables, Accounting accounting, Optional<Store> mirror)
    implements Store {
  private static final Outcome KEPT =
      new Outcome.Refused(
          "it has no data now, so the summary under its id in the external database is kept");

  @Override
  public List<Row> lacking(List<Row> rows) {
    List<Row> bare = rows.stream().filter(row -> Js1.in(row.comment()).isEmpty()).toList();
    Set<Row> unmirrored = Set.copyOf(mirror.map(store -> store.lacking(bare)).orElse(List.of()));
    Map<Long, ExternalEntries> entries = tables.entriesIfCreated(bare);
    // A crash between the two writes leaves the mirror behind.
    return bare.stream()
        .filter(
            row ->
                under(row, entries)
                    .of(row)
                    .map(entry -> unmirrored.contains(row) && entry.fitsColumn())
                    .orElse(true))
        .toList();
  }

  /** Also a summary that readers cannot tell to be the row's. Writing it again shows it to them. */
  @Override
  public List<Optional<Js1>> stored(List<Row> rows) {
    Map<Long, ExternalEntries> entries = tables.entriesIfCreated(rows);
    Map<Long, List<Row>> known = claimants(rows, entries);
    return rows.stream()
        .map(row -> Js1.in(row.comment()).or(() -> claimed(row, entries, known).of(row)))
        .toList();
  }

  @Override
  public List<Outcome> write(List<Write> writes) {
    List<Row> rows = writes.stream().map(Write::row).toList();
    Map<Long, ExternalEntries> entries = tables.entriesIfCreated(rows);
    Map<Long, List<Row>> known = claimants(rows, entries);
    Predicate<Write> isLoss =
        write ->
            write.comment().equals(Js1.NONE)
                && claimed(write.row(), entries, known).mayHaveSummaryOf(write.row());
    Iterator<Outcome> rest =
        writeAll(writes.stream().filter(isLoss.negate()).toList(), known).iterator();
    return writes.stream().map(write -> isLoss.test(write) ? KEPT : rest.next()).toList();
  }

  private List<Outcome> writeAll(List<Write> writes, Map<Long, List<Row>> known) {
    if (writes.isEmpty()) {
      return List.of();
    }
    tables.write(writes, known);
    return mirror
        .map(store -> store.write(writes))
        .orElse(Collections.nCopies(writes.size(), Outcome.STORED))
        .stream()
        .map(mirrored -> mirrored instanceof Outcome.RetryLater ? mirrored : Outcome.STORED)
        .toList();
  }

  /** By raw id, the rows that an unclaimed entry can be of. Slurm is asked only in doubt. */
  private Map<Long, List<Row>> claimants(List<Row> rows, Map<Long, ExternalEntries> entries) {
    Map<Long, List<Row>> known = new HashMap<>();
    Set<Long> doubtful = new HashSet<>();
    for (Row row : rows) {
      Optional<SharedEntry> unclaimed = under(row, entries).unclaimed();
      if (row.newest() && unclaimed.filter(entry -> entry.fits(row)).isPresent()) {
        known.put(row.job().rawId(), List.of(row));
      } else if (unclaimed.isPresent()) {
        doubtful.add(row.job().rawId());
      }
    }
    doubtful.removeAll(known.keySet());
    if (!doubtful.isEmpty()) {
      known.putAll(
          accounting.attempts(rows.getFirst().job().cluster(), doubtful).stream()
              .collect(Collectors.groupingBy(row -> row.job().rawId())));
    }
    return known;
  }

  private static ExternalEntries claimed(
      Row row, Map<Long, ExternalEntries> entries, Map<Long, List<Row>> known) {
    return under(row, entries).claimedAmong(known.getOrDefault(row.job().rawId(), List.of()));
  }

  private static ExternalEntries under(Row row, Map<Long, ExternalEntries> entries) {
    return entries.getOrDefault(row.job().rawId(), ExternalEntries.NONE);
  }
}
