package jobstats.cli.check;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import jobstats.core.config.Setting;
import jobstats.core.config.StoreConfig;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.JobTable;
import jobstats.core.store.SnapshotIsolation;
import jobstats.core.store.StepTable;

/** The account for Slurm's database can do what the worker needs, and little else. */
final class DatabaseCheck implements Check {
  /** MariaDB's and MySQL's codes for a denied table and a denied column. */
  private static final Set<Integer> DENIED = Set.of(1142, 1143);

  @Override
  public List<CheckResult> run(Inspection inspection) {
    StoreConfig store = inspection.config().store();
    if (store.database().isEmpty()) {
      return List.of();
    }
    StoreConfig.Login login = store.database().get();
    String cluster = inspection.ownController().cluster();
    String table = JobTable.nameOf(cluster);
    boolean writes = store.throughSql() && store.writesAdminComment();
    List<CheckResult> findings = new ArrayList<>();
    try (Database database = new SingleConnection(login)) {
      String account =
          database.query("SELECT CURRENT_USER()", List.of(), row -> row.getString(1)).getFirst();
      String to = " TO '" + account.replace("@", "'@'") + "';";
      new JobTable(database, inspection.site().clock()).require(cluster);
      String grant = "%s cannot %s. Run: GRANT %s ON " + login.name() + ".%s%s";
      if (denies(database, "SELECT id, type, name FROM tres_table")) {
        findings.add(
            CheckResult.fault(
                grant.formatted(account, "read tres_table", "SELECT", "tres_table", to)));
      }
      String update =
          "UPDATE " + table + " SET admin_comment = '', mod_time = 0 WHERE job_db_inx = 0";
      if (writes && denies(database, update)) {
        String columns = "UPDATE (admin_comment, mod_time)";
        findings.add(
            CheckResult.fault(grant.formatted(account, "store summaries", columns, table, to)));
      }
      if (findings.isEmpty()) {
        String rights = writes ? " can read and comment on" : " can read";
        findings.add(CheckResult.pass(account + rights + " the jobs of " + cluster));
      }
      Setting server = inspection.config().root().get("server");
      String steps = StepTable.nameOf(cluster);
      if (server.isSet()
          && !server.get("database_option_file").isSet()
          && denies(database, "SELECT id_step FROM " + steps)) {
        findings.add(
            CheckResult.warning(
                grant.formatted(account, "read steps for the explorer", "SELECT", steps, to)));
      }
      SnapshotIsolation.danger(database)
          .map(store.writesAdminComment() ? CheckResult::fault : CheckResult::warning)
          .ifPresent(findings::add);
      if (Grants.of(database).anyOf(login.name(), "DELETE", "DROP", "ALTER", "INSERT")) {
        String fix = " Use an account with only the grants in install.md.";
        findings.add(CheckResult.warning(account + " can change more than comments." + fix));
      }
    }
    return findings;
  }

  /** EXPLAIN takes the statement's privileges, and does not run it. */
  private static boolean denies(Database database, String statement) {
    return database.call(
        connection -> {
          try {
            Database.query(connection, "EXPLAIN " + statement, List.of(), _ -> true);
            return false;
          } catch (SQLException e) {
            if (DENIED.contains(e.getErrorCode())) {
              return true;
            }
            throw e;
          }
        });
  }
}
