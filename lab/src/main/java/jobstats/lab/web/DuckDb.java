package jobstats.lab.web;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import jobstats.core.fault.Failure;

/** Opens DuckDB's and Parquet's files, as a site's own programs would. */
public final class DuckDb {
  private DuckDb() {}

  /** Runs a statement on a file, or in memory if that is empty. Returns its first value, if any. */
  public static String run(String file, String sql) {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      try (ResultSet rows = statement.getResultSet()) {
        return rows.next() ? rows.getString(1) : "";
      }
    } catch (SQLException e) {
      throw Failure.of("DuckDB failed", e);
    }
  }
}
