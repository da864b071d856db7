package jobstats.lab.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Site;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** The installed epilog and the running backfill daemon, with a database account of their own. */
final class Product {
  private static final String ACCOUNT = "soak";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Lab lab;
  private final Site site;
  private final Path daemonLog;
  private final List<String> faults = new ArrayList<>();
  private volatile Process daemon;

  Product(MonitoredLab cluster) {
    lab = cluster.lab();
    site = cluster.install("soak");
    daemonLog = site.tree().resolve("daemon.log");
    Path optionFile = site.tree().resolve("etc/db.cnf");
    String password = UUID.randomUUID().toString();
    lab.sql(
        "CREATE USER %1$s@'127.0.0.1' IDENTIFIED BY '%2$s'; GRANT SELECT, UPDATE ON %3$s.* TO %1$s@'127.0.0.1'"
            .formatted(ACCOUNT, password, lab.variable("LAB_DB_NAME")));
    try {
      Files.writeString(
          optionFile,
          "[client]\nhost=127.0.0.1\nport=%s\nuser=%s\npassword=%s\n"
              .formatted(lab.variable("LAB_DB_PORT"), ACCOUNT, password));
    } catch (IOException e) {
      throw Failure.of("cannot write " + optionFile, e);
    }
    // Minutes and hours at a real site.
    site.set("database.option_file", optionFile)
        .set("prometheus.settle", "15s")
        .set("epilog.hand_over", "40s")
        .set("backfill.grace", "30s")
        .set("backfill.interval", "5s")
        .set("backfill.state_dir", site.tree().resolve("state"))
        .set("backfill.listen", "127.0.0.1:" + FreePorts.block(1))
        .asEpilog();
    daemon = launch();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> daemon.destroyForcibly()));
  }

  Site site() {
    return site;
  }

  void startDaemon() {
    daemon = launch();
  }

  void killDaemon() {
    noteIfDaemonExited();
    daemon.destroyForcibly().onExit().join();
  }

  void killWorker() {
    site.workers().forEach(ProcessHandle::destroyForcibly);
  }

  /** Stops the daemon in good order. The worker has to leave by itself. */
  List<String> stopAndFindLeftovers() throws InterruptedException {
    noteIfDaemonExited();
    daemon.destroy();
    if (!daemon.waitFor(Duration.ofSeconds(30))) {
      faults.add("the daemon still runs 30 s after SIGTERM");
    }
    expectNone(
        "processes",
        () ->
            ProcessHandle.allProcesses()
                .filter(
                    process ->
                        process
                            .info()
                            .command()
                            .filter(program -> Path.of(program).startsWith(site.tree()))
                            .isPresent())
                .map(process -> process.pid() + " " + process.info().commandLine().orElse(""))
                .toList());
    expectNone(
        "database connections",
        () ->
            lab.sql(
                "SELECT id, command, time FROM information_schema.processlist WHERE user = '"
                    + ACCOUNT
                    + "'"));
    expectNone(
        "spool files",
        () ->
            lab.run("find", site.spool().toString(), "-mindepth", "1").checked().lines().toList());
    return faults;
  }

  /** Copies the logs out of the lab, which is removed at exit. */
  Path saveLogs() {
    Path saved = Checkout.root().resolve("target/soak");
    lab.run(
            "bash",
            "-c",
            "rm -rf \"$0\" && mkdir -p \"$0\" && cp \"$1\"/*.log \"$2\"/log/* \"$0\"",
            saved.toString(),
            site.tree().toString(),
            lab.directory().toString())
        .checked();
    return saved;
  }

  private void expectNone(String what, Supplier<List<?>> find) {
    try {
      Awaitility.await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(500))
          .until(() -> find.get().isEmpty());
    } catch (ConditionTimeoutException _) {
      faults.add(what + " are left over: " + find.get());
    }
  }

  private void noteIfDaemonExited() {
    if (!daemon.isAlive()) {
      faults.add("the daemon exited by itself, with status " + daemon.exitValue());
    }
  }

  private Process launch() {
    ProcessBuilder builder =
        new ProcessBuilder(site.bin("jobstats-ingest").toString(), "daemon", "-c", lab.cluster())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(daemonLog.toFile()));
    builder.environment().clear();
    try {
      return builder.start();
    } catch (IOException e) {
      throw Failure.of("cannot start the backfill daemon", e);
    }
  }
}
