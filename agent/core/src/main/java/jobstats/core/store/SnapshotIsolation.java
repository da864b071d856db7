package jobstats.core.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Row;
import jobstats.core.sql.Database;

/** A setting of MariaDB under which any other writer to the job table can make slurmdbd exit. */
public final class SnapshotIsolation {
  private static final String DANGER =
      "innodb_snapshot_isolation is ON, so no summary is stored in Slurm's database: that could"
          + " make slurmdbd exit. Run `jobstats setup`, or set innodb_snapshot_isolation=OFF under"
          + " [mysqld] in MariaDB's configuration, and restart MariaDB and slurmdbd.";

  private SnapshotIsolation() {}

  /** The danger and its fix, if the setting is on. */
  public static Optional<String> danger(Database slurm) {
    return slurm.call(SnapshotIsolation::isOn) ? Optional.of(DANGER) : Optional.empty();
  }

  /** Fails if the setting is on. It can be turned on at any time, so every write asks. */
  static void requireOff(Connection slurm) throws SQLException {
    if (isOn(slurm)) {
      throw new Failure(DANGER);
    }
  }

  /** {@code writer}, which fails instead of writing while the setting is on. */
  static CommentStore.Writer guarding(CommentStore.Writer writer, Database slurm) {
    return new CommentStore.Writer() {
      @Override
      public boolean canAddress(Row row) {
        return writer.canAddress(row);
      }

      @Override
      public List<Outcome> write(List<Write> writes) {
        if (slurm.call(SnapshotIsolation::isOn)) {
          throw new Failure(DANGER);
        }
        return writer.write(writes);
      }
    };
  }

  /** The global value, as slurmdbd's next connection takes that. Our own session's is no guide. */
  private static boolean isOn(Connection slurm) throws SQLException {
    return Database.query(
            slurm,
            "SHOW GLOBAL VARIABLES LIKE 'innodb_snapshot_isolation'",
            List.of(),
            row -> row.getString(2))
        .contains("ON");
  }
}
