package jobstats.core.store;

import java.util.List;
import java.util.Optional;
import jobstats.core.sql.Database;

/** A setting of MariaDB under which any other writer to the job table can make slurmdbd exit. */
public final class SnapshotIsolation {
  private SnapshotIsolation() {}

  /** The danger and its fix, if the setting is on. */
  public static Optional<String> danger(Database slurm) {
    boolean on =
        slurm
            .query(
                "SHOW GLOBAL VARIABLES LIKE 'innodb_snapshot_isolation'",
                List.of(),
                row -> row.getString(2))
            .contains("ON");
    return Optional.of(
            "innodb_snapshot_isolation is ON, so slurmdbd can exit when a summary is stored in a"
                + " row that it is about to change. Set innodb_snapshot_isolation=OFF under"
                + " [mysqld] in MariaDB's configuration, and restart MariaDB and slurmdbd.")
        .filter(_ -> on);
  }
}
