package jobstats.core.store;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jobstats.core.job.Row;
import jobstats.core.sql.Database;

/**
 * Sets AdminComment in exactly one row of Slurm's job table, if that row has not changed. Each
 * statement commits by itself, so no lock outlasts it even if this process stalls. None waits for a
 * row while it holds another.
 */
public record SqlWriter(Database database) implements CommentStore.Writer {
  /** These keep a statement's row locks brief. */
  private static final int MAX_CHARACTERS = 1 << 19;

  private static final int MAX_ROWS = 200;

  /** Each costs a second on a server that cannot refuse at once. */
  private static final int MAX_WAITS = 3;

  /** A lock that was not had in time, and a deadlock. */
  private static final Set<Integer> LOCKED = Set.of(1205, 1213);

  private static final Outcome HELD = new Outcome.RetryLater("another transaction holds its row");

  /** A new comment for a row that must still be as it was read. */
  public record Change(Row row, String comment) {
    long key() {
      return row.key().orElseThrow();
    }
  }

  @Override
  public boolean canAddress(Row row) {
    return row.key().isPresent();
  }

  @Override
  public List<Outcome> write(List<Write> writes) {
    return change(
        writes.stream().map(write -> new Change(write.row(), write.comment().toString())).toList());
  }

  /** One outcome for each change, in the same order. It fails under {@link SnapshotIsolation}. */
  public List<Outcome> change(List<Change> changes) {
    return database.call(
        connection -> {
          SnapshotIsolation.requireOff(connection);
          return refusesAtOnce(connection)
              ? inBatches(connection, changes)
              : oneByOne(connection, changes);
        });
  }

  /** MariaDB takes a lock timeout of 0 from 10.3. MySQL's least is a second. */
  private static boolean refusesAtOnce(Connection connection) throws SQLException {
    DatabaseMetaData server = connection.getMetaData();
    return server.getDatabaseProductName().equals("MariaDB")
        && 100 * server.getDatabaseMajorVersion() + server.getDatabaseMinorVersion() >= 1003;
  }

  /** One statement for many rows costs the server a fraction of one statement each. */
  private static List<Outcome> inBatches(Connection connection, List<Change> changes)
      throws SQLException {
    int size =
        changes.stream()
            .mapToInt(change -> change.comment().length() + change.row().comment().length())
            .sum();
    if (changes.size() == 1 || (size <= MAX_CHARACTERS && changes.size() <= MAX_ROWS)) {
      List<Outcome> outcomes =
          attempt(
              connection,
              "SET STATEMENT innodb_lock_wait_timeout = 0, lock_wait_timeout = 0 FOR ",
              changes);
      if (changes.size() == 1 || !outcomes.contains(HELD)) {
        return outcomes;
      }
    }
    // Halving also finds the rows that are held.
    int half = changes.size() / 2;
    List<Outcome> outcomes = new ArrayList<>(inBatches(connection, changes.subList(0, half)));
    outcomes.addAll(inBatches(connection, changes.subList(half, changes.size())));
    return outcomes;
  }

  private static List<Outcome> oneByOne(Connection connection, List<Change> changes)
      throws SQLException {
    Database.update(connection, "SET SESSION innodb_lock_wait_timeout = 1", List.of());
    List<Outcome> outcomes = new ArrayList<>();
    int waits = 0;
    for (Change change : changes) {
      outcomes.add(
          waits < MAX_WAITS
              ? attempt(connection, "", List.of(change)).getFirst()
              : new Outcome.RetryLater("another transaction holds several rows of its batch"));
      waits += outcomes.getLast().equals(HELD) ? 1 : 0;
    }
    return outcomes;
  }

  private static List<Outcome> attempt(Connection connection, String prefix, List<Change> changes)
      throws SQLException {
    int changed;
    try {
      changed = update(connection, prefix, changes);
    } catch (SQLException e) {
      if (LOCKED.contains(e.getErrorCode())) {
        return Collections.nCopies(changes.size(), HELD);
      }
      throw e;
    }
    if (changed == 0 || changed == changes.size()) {
      return Collections.nCopies(changes.size(), changed == 0 ? Outcome.OVERTAKEN : Outcome.STORED);
    }
    RowKeys keys = keysOf(changes);
    Set<Map.Entry<Long, String>> now =
        Set.copyOf(
            Database.query(
                connection,
                "SELECT job_db_inx, COALESCE(admin_comment, '') FROM "
                    + tableOf(changes)
                    + " WHERE job_db_inx IN ("
                    + keys.sql()
                    + ")",
                keys.parameters(),
                row -> Map.entry(Long.parseUnsignedLong(row.getString(1)), row.getString(2))));
    return changes.stream()
        .map(
            change ->
                now.contains(Map.entry(change.key(), change.comment()))
                    ? Outcome.STORED
                    : Outcome.OVERTAKEN)
        .toList();
  }

  private static int update(Connection connection, String prefix, List<Change> changes)
      throws SQLException {
    RowKeys keys = keysOf(changes);
    String pick =
        "ELT(FIELD(job_db_inx, "
            + keys.sql()
            + "), "
            + String.join(",", Collections.nCopies(changes.size(), "?"))
            + ")";
    List<Object> parameters = new ArrayList<>(keys.parameters());
    changes.forEach(change -> parameters.add(change.comment()));
    parameters.addAll(keys.parameters());
    parameters.addAll(keys.parameters());
    for (Change change : changes) {
      Row row = change.row();
      parameters.add(
          row.job().rawId()
              + " "
              + row.recordedStart()
              + " "
              + row.job().end()
              + " "
              + row.comment());
    }
    return Database.update(
        connection,
        prefix
            + "UPDATE "
            + tableOf(changes)
            // The index on time_end would lead over rows that slurmdbd is writing.
            + " FORCE INDEX (PRIMARY) SET admin_comment = "
            + pick
            + ", mod_time = UNIX_TIMESTAMP() WHERE job_db_inx IN ("
            + keys.sql()
            + ") AND deleted = 0 AND time_end > 0 AND CAST(CONCAT_WS(' ', id_job, time_start,"
            + " GREATEST(time_start, time_end), CONVERT(COALESCE(admin_comment, '') USING utf8mb4))"
            + " AS BINARY) = "
            + pick,
        parameters);
  }

  private static RowKeys keysOf(List<Change> changes) {
    return new RowKeys(changes.stream().map(Change::key).toList());
  }

  private static String tableOf(List<Change> changes) {
    return JobTable.nameOf(changes.getFirst().row().job().cluster());
  }
}
