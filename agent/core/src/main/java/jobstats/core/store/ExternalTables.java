package jobstats.core.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.sql.Database;
import jobstats.core.store.ExternalEntries.Span;
import org.jspecify.annotations.Nullable;

/**
 * Summaries outside Slurm's database. Each attempt has its own, and an id's last is also in the
 * tables of Princeton's Jobstats.
 */
public final class ExternalTables {
  private final Database database;
  private volatile boolean present;

  /** Null until the first write has looked. */
  private volatile @Nullable Boolean hasAttemptsTable;

  public ExternalTables(Database database) {
    this.database = database;
  }

  /** The summary of each row, in the same order. Another attempt's is never taken for it. */
  public List<Optional<Js1>> read(List<Row> rows) {
    Map<Long, ExternalEntries> entries = entries(rows);
    return rows.stream()
        .map(row -> entries.getOrDefault(row.job().rawId(), ExternalEntries.NONE).of(row))
        .toList();
  }

  /** By raw id. There are none before the first write has created the tables. */
  Map<Long, ExternalEntries> entriesIfCreated(List<Row> rows) {
    present = present || database.call(ExternalSchema::tables).contains(ExternalSchema.SUMMARIES);
    return present ? entries(rows) : Map.of();
  }

  /**
   * Stores all or none.
   *
   * @param known by raw id, the rows among which an unclaimed entry's attempt is looked for
   */
  void write(List<Write> writes, Map<Long, List<Row>> known) {
    // One order for all writers, so that two of them do not deadlock.
    SortedMap<Long, List<Write>> byId =
        writes.stream()
            .collect(
                Collectors.groupingBy(
                    write -> write.row().job().rawId(), TreeMap::new, Collectors.toList()));
    String cluster = writes.getFirst().row().job().cluster();
    boolean toTable = createIfAbsent();
    database.transaction(
        connection -> {
          AttemptRows attemptRows = new AttemptRows(connection, cluster, byId.keySet());
          if (!toTable) {
            attemptRows.lockSpareRows();
          }
          Map<Long, ExternalEntries> before = entries(connection, cluster, byId.keySet(), true);
          List<Write> shared = new ArrayList<>();
          SortedMap<Long, SortedMap<Span, Js1>> attempts = new TreeMap<>();
          byId.forEach(
              (id, own) -> {
                ExternalEntries entries =
                    before
                        .getOrDefault(id, ExternalEntries.NONE)
                        .claimedAmong(known.getOrDefault(id, List.of()));
                entries.toShare(own).ifPresent(shared::add);
                attempts.put(id, entries.after(own));
              });
          new SharedRows(connection, cluster).write(shared);
          if (toTable) {
            attemptRows.writeToTable(attempts);
          } else {
            attemptRows.writeToSpareRows(attempts);
          }
          return true;
        });
  }

  /** Returns whether attempts have a table of their own. */
  private boolean createIfAbsent() {
    Boolean has = hasAttemptsTable;
    if (has == null) {
      has = database.call(ExternalSchema::create);
      hasAttemptsTable = has;
    }
    return has;
  }

  private Map<Long, ExternalEntries> entries(List<Row> rows) {
    List<Long> ids = rows.stream().map(row -> row.job().rawId()).distinct().toList();
    return ids.isEmpty()
        ? Map.of()
        : database.call(
            connection -> entries(connection, rows.getFirst().job().cluster(), ids, false));
  }

  /** The shared rows come first, so that one which we write meanwhile never seems unclaimed. */
  private static Map<Long, ExternalEntries> entries(
      Connection connection, String cluster, Collection<Long> rawIds, boolean lock)
      throws SQLException {
    Map<Long, SharedEntry> shared = new SharedRows(connection, cluster).read(rawIds, lock);
    Map<Long, SortedMap<Span, Js1>> attempts = new AttemptRows(connection, cluster, rawIds).read();
    Map<Long, ExternalEntries> entries = new HashMap<>();
    for (long id : rawIds) {
      entries.put(
          id,
          new ExternalEntries(
              Optional.ofNullable(shared.get(id)),
              attempts.getOrDefault(id, Collections.emptySortedMap())));
    }
    return entries;
  }
}
