package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.Storage;
import jobstats.core.store.Write;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** While innodb_snapshot_isolation is on, Slurm's database is left alone and nothing is lost. */
@OwnCluster
class SnapshotIsolationIT {
  private static final String REASON = "innodb_snapshot_isolation is ON";

  @AutoClose private static final Lab LAB = Lab.start();
  @AutoClose private static final MetricsServer PROMETHEUS = MetricsServer.start();
  private static final PastJobs JOBS = new PastJobs(LAB, PROMETHEUS);
  private static final AtomicInteger SITES = new AtomicInteger();

  private final Site site =
      LAB.install("site" + SITES.incrementAndGet())
          .configure(PROMETHEUS.url(), JobMix.SAMPLING_PERIOD)
          .set("epilog.start_worker", false)
          .set("backfill.state_dir", "state");
  private final List<Process> services = new ArrayList<>();

  @BeforeAll
  static void makeTheJobTable() {
    long id = LAB.submit("true");
    // Its start can reach the table after its end.
    LAB.awaitEnd(id);
    soon()
        .until(
            () ->
                !LAB.sql("SELECT 1 FROM " + LAB.jobTable() + " WHERE job_name <> 'allocation'")
                    .isEmpty());
  }

  @AfterEach
  void tidy() {
    services.forEach(service -> service.destroyForcibly().onExit().join());
    isolate("OFF");
    LAB.sql("DELETE FROM " + LAB.jobTable());
  }

  @Test
  void aRunningWorkerHoldsItsJobsSendsItsMailAndGoesOnAfterTheRestart() throws IOException {
    List<SyntheticJob> jobs = JOBS.add(2, 1, 0);
    SyntheticJob held = jobs.getLast();
    Mailbox mailbox = Mailbox.of(site.set("mail.wait", "1s"));
    start("jobstats", "worker", "--stay");
    site.epilog(jobs.getFirst().id()).checked();
    awaitSummary(jobs.getFirst());

    isolate("ON");
    List<List<String>> before = table();
    Files.writeString(
        site.spool().resolve("old.task"),
        "{\"kind\":\"summary\",\"cluster\":\"%s\",\"job\":%d,\"format\":1,\"time_ms\":%d}"
            .formatted(
                LAB.cluster(),
                held.id(),
                System.currentTimeMillis() - Duration.ofDays(1).toMillis()));
    soon().until(() -> site.log().contains(REASON));
    LAB.run(
            List.of(site.bin("jobstats-mail").toString(), "-s", "Ended", "one@example.org"),
            Map.of(
                "SLURM_JOB_ID",
                Long.toString(held.id()),
                "SLURM_CLUSTER_NAME",
                LAB.cluster(),
                "SLURM_JOB_MAIL_TYPE",
                "Ended"),
            "")
        .checked();
    assertThat(mailbox.awaitMails(1).getFirst()).contains("Overall Utilization");
    assertThat(table()).isEqualTo(before);

    // The lab's configuration has it off.
    LAB.stop(Daemon.MARIADB);
    soon().until(() -> site.log().contains("the database slurm_acct_db"));
    LAB.start(Daemon.MARIADB);
    awaitSummary(held);
    assertThat(site.log()).doesNotContain("left to the backfill");
  }

  @Test
  void heldJobsLeaveHalfOfTheSpoolToMail() throws IOException {
    site.set("epilog.spool_limit", 4);
    List<SyntheticJob> jobs = JOBS.add(3, 1, 0);
    jobs.forEach(job -> site.epilog(job.id()).checked());
    isolate("ON");
    start("jobstats", "worker", "--stay");

    soon().until(() -> site.spool().toFile().list().length == 2);
    assertThat(site.log())
        .containsOnlyOnce("left to the backfill (jobstats-ingest): half of the spool");

    isolate("OFF");
    soon().until(() -> site.spool().toFile().list().length == 0);
    assertThat(ingest().checked()).contains("1 stored");
    jobs.forEach(SnapshotIsolationIT::awaitSummary);
  }

  @Test
  void everyPassThatWritesFailsAndTheDaemonGoesOnByItself() throws IOException {
    JOBS.add(1, 1, 0);
    String undo = site.tree().resolve("undo").toString();
    ingest("--redo", "all", "--yes", "--backup", undo).checked();
    site.set("backfill.interval", "1s").set("backfill.listen", "127.0.0.1:" + FreePorts.block(1));
    Process daemon = start("jobstats-ingest", "daemon");
    awaitSummary(JOBS.add(1, 1, 0).getFirst());

    isolate("ON");
    soon().until(() -> Files.readString(output()).contains(REASON));
    site.set("energy.pue", 1.2);
    SyntheticJob held = JOBS.add(1, 1, 0).getFirst();
    List<List<String>> before = table();
    Path bookmarks = site.tree().resolve("etc/state").resolve(LAB.cluster() + ".state");
    String marks = Files.readString(bookmarks);
    for (Run run :
        List.of(
            ingest(),
            ingest("--timer"),
            ingest("--redo", "none"),
            ingest("--redo", "energy"),
            ingest("--redo", "all", "--yes", "--backup", undo + "2"),
            site.run("jobstats-ingest", "", "--restore", undo))) {
      assertThat(run.exit()).isOne();
      assertThat(run.err()).hasLineCount(1).contains(REASON, "innodb_snapshot_isolation=OFF");
    }
    assertThat(ingest("--compare").checked()).contains("2 same");
    assertThat(table()).isEqualTo(before);
    assertThat(bookmarks).hasContent(marks);

    isolate("OFF");
    awaitSummary(held);
    daemon.destroyForcibly().onExit().join();
    assertThat(site.run("jobstats-ingest", "", "--restore", undo).checked()).contains("1 restored");
  }

  @Test
  void anExternalDatabaseIsStillWrittenAndItsMirrorLater() {
    LAB.sql("CREATE DATABASE jobstats");
    site.set("external_database.option_file", LAB.optionFile())
        .set("external_database.mirror_to_admin_comment", true);
    List<SyntheticJob> jobs = JOBS.add(2, 1, 0);
    isolate("ON");
    List<List<String>> before = table();

    site.epilog(jobs.getFirst().id()).checked();
    site.jobstats("worker").checked();
    Run pass = ingest();
    assertThat(site.log()).contains(REASON, "stored on");
    assertThat(pass.exit()).isOne();
    assertThat(pass.out()).contains("1 stored");
    assertThat(LAB.sql("SELECT jobid FROM jobstats.job_summary")).hasSize(2);
    assertThat(table()).isEqualTo(before);

    site.set("external_database.mirror_to_admin_comment", false);
    assertThat(ingest().exit()).isZero();

    isolate("OFF");
    site.set("external_database.mirror_to_admin_comment", true);
    assertThat(ingest().checked()).contains("2 stored");
    jobs.forEach(SnapshotIsolationIT::awaitSummary);
  }

  /** The lab's own sacctmgr is too old to be used, so a newer Slurm's version is made up. */
  @ParameterizedTest
  @ValueSource(strings = {"sql", "sacctmgr"})
  void aWriteAsksAgainOnAConnectionThatIsOlderThanTheSetting(String store) throws IOException {
    Path programs = Files.createDirectory(site.tree().resolve("slurm"));
    Executable.write(programs.resolve("sacct"), "#!/bin/sh\necho slurm 24.11.5\n");
    site.set("slurm.bin_dir", programs).set("store", store);
    Config config = Config.load(Optional.of(site.configFile()));
    SyntheticJob job = JOBS.add(1, 1, 0).getFirst();

    try (Storage storage =
        new Storage(
            config.store(),
            new Slurm(config.slurm(), Log.SILENT),
            SingleConnection::new,
            InstantSource.system(),
            Log.SILENT)) {
      List<Row> rows = storage.accounting().attempts(LAB.cluster(), List.of(job.id()));
      assertThat(storage.danger()).isEmpty();
      isolate("ON");

      assertThatThrownBy(
              () -> storage.store().write(List.of(new Write(rows.getFirst(), Js1.SHORT))))
          .hasMessageContaining(REASON);
    }
    assertThat(comment(job)).isEmpty();
  }

  private static void isolate(String value) {
    LAB.sql("SET GLOBAL innodb_snapshot_isolation = " + value);
  }

  private static List<List<String>> table() {
    return LAB.sql("SELECT * FROM " + LAB.jobTable());
  }

  private static String comment(SyntheticJob job) {
    return LAB.rows(job.id()).getFirst().comment();
  }

  private static void awaitSummary(SyntheticJob job) {
    Comments.assertSummarises(soon().until(() -> comment(job), text -> !text.isEmpty()), job);
  }

  private static ConditionFactory soon() {
    return await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(300))
        .pollInSameThread();
  }

  private Run ingest(String... options) {
    return site.run(
        "jobstats-ingest",
        "",
        Stream.concat(Stream.of("-c", LAB.cluster()), Stream.of(options)).toArray(String[]::new));
  }

  private Process start(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(site.bin(program).toString()));
    command.addAll(List.of(arguments));
    services.add(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output().toFile())
            .start());
    return services.getLast();
  }

  private Path output() {
    return site.tree().resolve("output");
  }
}
