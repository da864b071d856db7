package jobstats.core.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import jobstats.core.sql.Database;

/** The external database's tables: three that Princeton's Jobstats has too, and one of our own. */
public final class ExternalSchema {
  public static final String SUMMARIES = "job_summary";
  public static final String ATTEMPTS = "job_attempts";

  /** For an administrator too, where our account may not create it. */
  public static final String CREATE_ATTEMPTS =
      "CREATE TABLE IF NOT EXISTS job_attempts (cluster VARCHAR(40) NOT NULL, jobid BIGINT NOT"
          + " NULL, time_start BIGINT NOT NULL, time_end BIGINT NOT NULL, admin_comment LONGTEXT"
          + " NOT NULL, PRIMARY KEY (cluster, jobid, time_start, time_end)) ENGINE=InnoDB";

  private static final List<String> PRINCETONS =
      List.of(
          """
          job_summary (
            id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
            cluster VARCHAR(40) NOT NULL, jobid BIGINT NOT NULL,
            admin_comment LONGTEXT, total_time DOUBLE, gpus INT,
            created_at DATETIME DEFAULT CURRENT_TIMESTAMP, updated_at DATETIME DEFAULT CURRENT_TIMESTAMP,
            UNIQUE KEY job (cluster, jobid))
          """,
          """
          job_nodes (
            id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, job_summary_id BIGINT NOT NULL,
            node_name VARCHAR(255) NOT NULL, cpus INT, total_memory BIGINT, used_memory BIGINT, total_time DOUBLE,
            FOREIGN KEY (job_summary_id) REFERENCES job_summary (id) ON DELETE CASCADE)
          """,
          """
          job_gpu_metrics (
            id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, job_node_id BIGINT NOT NULL,
            gpu_index VARCHAR(16) NOT NULL, gpu_utilization DECIMAL(5,2), gpu_used_memory BIGINT, gpu_total_memory BIGINT,
            FOREIGN KEY (job_node_id) REFERENCES job_nodes (id) ON DELETE CASCADE)
          """);

  private static final int DENIED = 1142;
  private static final int NO_SUCH_TABLE = 1146;

  private ExternalSchema() {}

  /** The tables that the account has any grant on. */
  public static List<String> tables(Connection connection) throws SQLException {
    return Database.query(connection, "SHOW TABLES", List.of(), row -> row.getString(1));
  }

  /**
   * Creates only what is missing, so that existing tables need no CREATE grant. Returns whether the
   * account can write to {@link #ATTEMPTS}.
   */
  static boolean create(Connection connection) throws SQLException {
    List<String> tables = tables(connection);
    for (String definition : PRINCETONS) {
      if (!tables.contains(definition.substring(0, definition.indexOf(' ')))) {
        Database.update(
            connection, "CREATE TABLE IF NOT EXISTS " + definition + " ENGINE=InnoDB", List.of());
      }
    }
    try {
      if (!tables.contains(ATTEMPTS)) {
        Database.update(connection, CREATE_ATTEMPTS, List.of());
      }
      // Grants can be by table. This needs all that a write does, and changes nothing.
      Database.update(
          connection,
          "INSERT INTO job_attempts SELECT * FROM job_attempts a WHERE FALSE ON DUPLICATE KEY"
              + " UPDATE admin_comment = ''",
          List.of());
      return true;
    } catch (SQLException e) {
      if (!isOutOfReach(e)) {
        throw e;
      }
      return false;
    }
  }

  /** An account with grants by table is refused whether or not the table exists. */
  static boolean isOutOfReach(SQLException fault) {
    return fault.getErrorCode() == DENIED || fault.getErrorCode() == NO_SUCH_TABLE;
  }
}
