package jobstats.web.job;

import java.sql.SQLException;
import java.util.Set;
import jobstats.core.fault.Failure;

/** Tells a table that the server may not read from a passing fault. */
final class SqlGrants {
  /** No grant on the table, none on the column, and no such table. */
  private static final Set<Integer> DENIED = Set.of(1142, 1143, 1146);

  private SqlGrants() {}

  static boolean areLacking(Failure failure) {
    return failure.getCause() instanceof SQLException cause
        && DENIED.contains(cause.getErrorCode());
  }
}
