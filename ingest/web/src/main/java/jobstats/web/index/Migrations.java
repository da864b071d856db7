package jobstats.web.index;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Brings a file of any earlier release up to date. A kill at any moment loses nothing. */
final class Migrations {
  /**
   * The step to format 2, then that to 3, and so on. Never change one that has been released. A new
   * column of {@code attempts} needs no step, as {@link IndexSchema#complete} adds it.
   */
  private static final List<String> STEPS =
      List.of(
          // Batches can lack something, and a cluster's notes become its coverage. It is not known
          // which jobs were running, so a later loss may be of any.
          """
          DROP TABLE IF EXISTS batches;
          INSERT INTO notes
            SELECT 'coverage ' || split_part(u.name, ' ', 1),
              '{"updated": ' || u.text || ', "running_since": 0, "filled_from": '
                || coalesce(f.text, '2147483647') || '}'
            FROM notes u LEFT JOIN notes f ON f.name = split_part(u.name, ' ', 1) || ' filled from'
            WHERE u.name LIKE '% updated';
          DELETE FROM notes WHERE name LIKE '% updated' OR name LIKE '% filled from'\
          """,
          // An earlier release would change attempts and leave their months on this list.
          "CREATE TABLE summed_months (day INTEGER)");

  static final int FORMAT = STEPS.size() + 1;

  private Migrations() {}

  /** Returns false for a later release's file, which is left as it is. */
  static boolean apply(Connection connection) throws SQLException {
    IndexSchema.run(
        connection, "CREATE TABLE IF NOT EXISTS notes (name VARCHAR PRIMARY KEY, text VARCHAR)");
    IndexSchema.run(connection, "INSERT OR IGNORE INTO notes VALUES ('format', 1)");
    int found =
        IndexSchema.query(
                connection,
                "SELECT text::INTEGER FROM notes WHERE name = 'format'",
                List.of(),
                row -> row.getInt(1))
            .getFirst();
    if (found > FORMAT) {
      return false;
    }
    for (int format = found + 1; format <= FORMAT; format++) {
      IndexSchema.run(
          connection,
          "BEGIN; %s; UPDATE notes SET text = %s WHERE name = 'format'; COMMIT"
              .formatted(STEPS.get(format - 2), format));
    }
    IndexSchema.complete(connection);
    return true;
  }
}
