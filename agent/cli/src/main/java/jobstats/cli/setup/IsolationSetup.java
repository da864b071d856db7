package jobstats.cli.setup;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;
import jobstats.core.sql.Endpoint;
import jobstats.core.store.SnapshotIsolation;

/** Turns MariaDB's snapshot isolation off: for its next start, now, and in slurmdbd. */
record IsolationSetup(ThisHost host, Slurm slurm, SlurmdbdConf dbd, StoreConfig.Login login) {
  private static final String NAME = "innodb_snapshot_isolation";

  /** With loose-, a server that does not know the option still starts. */
  private static final String LINES = "[mysqld]\nloose-" + NAME + "=OFF";

  private static final String MAY_SET = "(?s)GRANT .*(ALL PRIVILEGES|SUPER).* ON \\*\\.\\* .*";
  private static final String UNIT = "slurmdbd.service";
  private static final Duration START_TIME = Duration.ofMinutes(2);

  List<SetupStep> steps() {
    Optional<Database> reader =
        Stream.concat(
                dbd.accounts(login.name()),
                Stream.of(new ConnectionPerCall(() -> new Endpoint(login))))
            .filter(IsolationSetup::answers)
            .findFirst();
    // Without a way in, check tells once the account has been made.
    if (reader.isEmpty() || !hasSetting(reader.get())) {
      return List.of();
    }
    boolean on = SnapshotIsolation.danger(reader.get()).isPresent();
    Optional<ServerOptions> files = ServerOptions.of(reader.get(), host);
    List<SetupStep> steps = new ArrayList<>();
    if (files.isEmpty() && on) {
      steps.add(
          SetupStep.byHand(
              "Put this in MariaDB's configuration on the database's host, as in "
                  + "/etc/mysql/mariadb.conf.d/"
                  + ServerOptions.DROP_IN,
              LINES));
    }
    files
        .filter(own -> own.atNextStart(NAME).orElseGet(() -> on || isOnByDefault(reader.get())))
        .ifPresent(own -> steps.add(forNextStart(own)));
    if (on) {
      steps.add(forNow());
    }
    return steps;
  }

  private SetupStep forNextStart(ServerOptions files) {
    return SetupStep.of(
        "Add this to " + files.lastFile() + ", as with it on a summary can make slurmdbd exit",
        LINES,
        ThisHost.mayWrite(files.lastFile()),
        () -> {
          files.append(LINES);
          if (files.atNextStart(NAME).orElse(true)) {
            throw new Failure(
                "MariaDB would still start with %s on, as its command line or a later file overrides %s. Remove that setting, and run setup again."
                    .formatted(NAME, files.lastFile()));
          }
        });
  }

  /**
   * slurmdbd's connections keep the value that they started with, and a waiting worker writes as
   * soon as the setting is off. So it is changed only while slurmdbd is stopped.
   */
  private SetupStep forNow() {
    Optional<Database> admin = dbd.accountWith(MAY_SET, login.name());
    return SetupStep.of(
        "Turn it off in the running server while every slurmdbd is stopped, as its connections keep"
            + " the old value",
        "systemctl stop slurmdbd\nmariadb -e 'SET GLOBAL "
            + NAME
            + "=OFF'\nsystemctl start slurmdbd",
        admin.isPresent() && mayRestartSlurmdbd(),
        () -> {
          host.run("systemctl", "stop", UNIT);
          try {
            admin
                .orElseThrow()
                .call(
                    connection ->
                        Database.update(connection, "SET GLOBAL " + NAME + "=OFF", List.of()));
          } finally {
            host.run("systemctl", "start", UNIT);
          }
          awaitSlurmdbd();
        });
  }

  /** Whether the one slurmdbd of this database is this host's unit. */
  private boolean mayRestartSlurmdbd() {
    if (dbd.get("DbdBackupHost").isPresent()) {
      return false;
    }
    Optional<String> known = dbd.get("PidFile").map(Path::of).flatMap(ThisHost::processIn);
    return host.mainProcess(UNIT).filter(pid -> known.orElse(pid).equals(pid)).isPresent();
  }

  private void awaitSlurmdbd() {
    long end = System.nanoTime() + START_TIME.toNanos();
    while (true) {
      try {
        slurm.command("sacctmgr", List.of("-n", "list", "cluster")).run();
        return;
      } catch (Failure e) {
        if (System.nanoTime() - end > 0) {
          throw new Failure(
              "slurmdbd does not answer since its restart. Read journalctl -u slurmdbd.", e);
        }
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
      }
    }
  }

  private static boolean answers(Database account) {
    try {
      return account.call(_ -> true);
    } catch (Failure _) {
      return false;
    }
  }

  private static boolean hasSetting(Database server) {
    return !server
        .query("SHOW GLOBAL VARIABLES LIKE '" + NAME + "'", List.of(), _ -> true)
        .isEmpty();
  }

  private static boolean isOnByDefault(Database server) {
    return server
        .query(
            "SELECT default_value FROM information_schema.system_variables"
                + " WHERE variable_name = UPPER(?)",
            List.of(NAME),
            row -> row.getString(1))
        .contains("ON");
  }
}
