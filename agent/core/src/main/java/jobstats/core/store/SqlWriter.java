package jobstats.core.store;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.job.Row;
import jobstats.core.sql.Database;

/** Sets AdminComment in exactly one row of Slurm's job table, if that row has not changed. */
public record SqlWriter(Database database) implements CommentStore.Writer {
  /** Keeps a statement far below max_allowed_packet, and its row locks brief. */
  private static final int MAX_CHARACTERS = 1 << 20;

  /** A new comment for a row that must still be as it was read. */
  public record Change(Row row, String comment) {}

  @Override
  public boolean canAddress(Row row) {
    return row.key().isPresent();
  }

  @Override
  public List<Outcome> write(List<Write> writes) {
    return change(
        writes.stream().map(write -> new Change(write.row(), write.comment().toString())).toList());
  }

  /** One outcome for each change, in the same order. */
  public List<Outcome> change(List<Change> changes) {
    int size =
        changes.stream()
            .mapToInt(change -> change.comment().length() + change.row().comment().length())
            .sum();
    if (changes.size() == 1 || (size <= MAX_CHARACTERS && changes.size() <= 500)) {
      Optional<Outcome> all =
          database.transaction(
              connection -> {
                if (update(connection, changes) == changes.size()) {
                  return Optional.of(Outcome.STORED);
                }
                // Some row has changed; halving finds which.
                connection.rollback();
                return changes.size() == 1 ? Optional.of(Outcome.OVERTAKEN) : Optional.empty();
              });
      if (all.isPresent()) {
        return Collections.nCopies(changes.size(), all.get());
      }
    }
    int half = changes.size() / 2;
    return Stream.concat(
            change(changes.subList(0, half)).stream(),
            change(changes.subList(half, changes.size())).stream())
        .toList();
  }

  /** One statement for all rows costs the server a fraction of one statement each. */
  private static int update(Connection connection, List<Change> changes) throws SQLException {
    List<BigDecimal> keys =
        changes.stream()
            .map(change -> Database.unsigned(change.row().key().orElseThrow()))
            .toList();
    // MariaDB scans the whole table for a list that mixes signed and unsigned literals.
    String keyList = String.join(",", Collections.nCopies(keys.size(), "CAST(? AS UNSIGNED)"));
    String pick =
        "ELT(FIELD(job_db_inx, "
            + keyList
            + "), "
            + String.join(",", Collections.nCopies(keys.size(), "?"))
            + ")";
    List<Object> parameters = new ArrayList<>(keys);
    changes.forEach(change -> parameters.add(change.comment()));
    parameters.addAll(keys);
    parameters.addAll(keys);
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
        "UPDATE "
            + JobTable.nameOf(changes.getFirst().row().job().cluster())
            // The index on time_end would lead over rows that slurmdbd is writing.
            + " FORCE INDEX (PRIMARY) SET admin_comment = "
            + pick
            + ", mod_time = UNIX_TIMESTAMP()"
            + " WHERE job_db_inx IN ("
            + keyList
            + ") AND deleted = 0 AND time_end > 0 AND CAST(CONCAT_WS(' ', id_job, time_start,"
            + " GREATEST(time_start, time_end), CONVERT(COALESCE(admin_comment, '') USING utf8mb4))"
            + " AS BINARY) = "
            + pick,
        parameters);
  }
}
