package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test breaks one thing of a sound site, and {@code jobstats check} has to name it. */
@OwnCluster
class CheckIT {
  @AutoClose private static final Lab LAB = Lab.start();
  @AutoClose private static final MetricsServer SERVER = MetricsServer.start();
  private static final PastJobs PAST = new PastJobs(LAB, SERVER);
  private static final AtomicInteger SITES = new AtomicInteger();
  private static SyntheticJob job;

  private final Site site =
      LAB.install("site" + SITES.incrementAndGet())
          .configure(SERVER.url(), JobMix.SAMPLING_PERIOD)
          .set("database.option_file", optionFile("jobstats", "600"))
          .asEpilog();

  @BeforeAll
  static void start() throws IOException {
    // slurmdbd makes a cluster's tables when the controller registers.
    LAB.awaitEnd(LAB.submit("true"));
    Pattern.compile("(?s)```sql\n(.*?)```")
        .matcher(Files.readString(Checkout.root().resolve("docs/install.md")))
        .results()
        .forEach(block -> LAB.sql(block.group(1).replace("mycluster", LAB.cluster())));
    job = PAST.add(1, 2, 1).getFirst();
    LAB.sql("UPDATE " + LAB.jobTable() + " SET admin_comment = 'JS1:None'");
  }

  /** The developer's umask may let a group write. */
  @BeforeEach
  void closeTheTree() {
    LAB.run(
            "chmod",
            "go-w",
            site.tree() + "/..",
            site.tree().toString(),
            site.tree() + "/bin",
            site.bin("jobstats").toString())
        .checked();
  }

  @Test
  void aSoundSitePassesEveryCheckAndIsLeftAsItWas() throws IOException {
    assertThat(site.jobstats("check").checked())
        .containsPattern("warning +epilog +nothing shows that .* on backup");
    Files.writeString(
        LAB.directory().resolve("state/jobstats-epilog.backup"), LAB.variable("LAB_EPILOG"));
    site.set("epilog.start_worker", false);
    LAB.awaitEnd(LAB.submit("true"));
    // slurmdbd may still be writing the row of the job that has just ended.
    String rows =
        "SELECT * FROM %1$s WHERE id_job = %2$d; SELECT admin_comment FROM %1$s"
            .formatted(LAB.jobTable(), job.id());
    List<List<String>> before = LAB.sql(rows);
    Run run = site.jobstats("check");
    assertThat(run.out().lines())
        .filteredOn(line -> !line.startsWith("pass "))
        .singleElement()
        .asString()
        .matches("warning +privacy +PrivateData hides jobs.* without a credential.*");
    assertThat(run.checked())
        .contains(
            "config",
            "Slurm 2",
            "gres/gpu",
            "EpilogSlurmctld",
            "spool",
            "comment on",
            "answers",
            "nvidia reports",
            "every 30",
            "job " + job.id() + " on lab: 2 of 2 nodes and 2 of 2 GPUs");
    assertThat(LAB.sql(rows)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "prometheus.timout|5s|fault +config .*Did you mean timeout",
        "prometheus.cluster_names|{lab: other}|fault +job .*cluster=\"lab\", not \"other\"",
        "prometheus.cluster_label|site|fault +job .*no label site",
        "prometheus.exporters|[cgroup]|fault +exporters +nvidia reports jobs, but is not enabled",
        "prometheus.sampling_period|10s|fault +sampling .*sampling_period to 30s",
        "prometheus.node_names|{p1: elsewhere}|fault +node names"
            + " .*\"elsewhere\".*prometheus.node_names",
        "server.listn|x|fault +.*Did you mean listen",
        "backfill.colour|red|fault +.*backfill.*colour",
        "epilog.spool_dir|absent|fault +spool .*install -d",
        "slurm.bin_dir|absent|fault +slurm .*absent/sacct",
        "database.name|jobstats|fault +database .*jobstats"
      })
  void aWrongSetting(String key, String value, String line) {
    site.set(key, value);
    assertFinds(line);
  }

  @Test
  void aGpuMetricWithoutSeriesGetsAWarning() {
    site.set("prometheus.gpu_metrics", "{SM: {metric: sm_util_percent}}");
    assertThat(site.jobstats("check").checked())
        .containsPattern("warning +gpu metrics +sm_util_percent has no series");
  }

  @Test
  void aFileFromWindowsIsTheSameFile() throws IOException {
    String text = "# The site’s own – don’t edit\n" + Files.readString(site.configFile());
    String plain = site.jobstats("check").checked();
    for (String encoding : List.of("windows-1252", "UTF-16")) {
      Files.writeString(site.configFile(), text.replace("\n", "\r\n"), Charset.forName(encoding));
      assertThat(site.jobstats("check").checked()).isEqualTo(plain);
    }
  }

  @Test
  void aWarningAloneIsNoFailure() {
    site.set("prometheus.sampling_period", "50s").set("database.option_file", LAB.optionFile());
    assertThat(site.jobstats("check", Long.toString(job.id())).checked())
        .containsPattern("warning +sampling .*to 30s")
        .containsPattern("warning +database .*more than comments");
  }

  @Test
  void cgroupsWithMoreCpusThanSlurmAllocated() {
    String update = "UPDATE " + LAB.jobTable() + " SET tres_alloc = %s WHERE id_job = " + job.id();
    LAB.sql(update.formatted("CONCAT('1=4', SUBSTRING(tres_alloc, LOCATE(',', tres_alloc)))"));
    try {
      assertThat(site.jobstats("check").checked())
          .containsPattern("warning +cores .*allocated 4 CPUs, but its cgroups have 8");
    } finally {
      LAB.sql(update.formatted("CONCAT('1=8', SUBSTRING(tres_alloc, 4))"));
    }
  }

  @Test
  void outputThatCannotBeWrittenIsAFailureWithItsCause() {
    for (String program : List.of("jobstats", "jobstats-ingest")) {
      Run run = LAB.run("sh", "-c", site.bin(program) + " --help >/dev/full");

      assertThat(run.exit()).isOne();
      assertThat(run.err()).containsIgnoringCase("cannot write to standard output: No space left");
    }
  }

  @Test
  void aServerThatIsDownIsOneFault() {
    site.set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1));
    assertThat(assertFinds("fault +prometheus .*unreachable", "warning +job +not checked").lines())
        .filteredOn(line -> line.startsWith("fault"))
        .hasSize(1);
  }

  @Test
  void aRateForAMisspeltPartition() {
    site.set(
        "usage",
        "{rates: {MAIN: {core_hour: 2}, whol: {core_hour: 3}}, earlier_rates: [{until: 2026-01-01,"
            + " rates: {defualt: {core_hour: 1}, retired: {core_hour: 1}}}]}");
    assertThat(site.jobstats("check").out().lines())
        .filteredOn(line -> line.matches("warning +rates .*no such partition.*"))
        .satisfiesExactly(
            line -> assertThat(line).contains("defualt", "Did you mean default"),
            line -> assertThat(line).contains("whol", "Did you mean whole"));
  }

  @Test
  void theSacctmgrStoreNeedsASlurmAfter2205() {
    site.unset("database");
    assertThat(site.jobstats("check").out())
        .containsPattern(
            LAB.isSlurm2205()
                ? "fault +store .*lower-cases.*store: sql"
                : "pass +store .*sacctmgr");
  }

  @Test
  void filesThatEveryoneCanUse() {
    site.set("database.option_file", optionFile("jobstats", "644"));
    LAB.run("chmod", "777", site.spool().toString()).checked();
    assertFinds(
        "fault +secrets +everyone can read .*chmod 600", "fault +spool +everyone can write");
  }

  @Test
  void theGrantsThatItPrintsMendAnAccount() {
    LAB.sql(
        "CREATE USER narrow@localhost IDENTIFIED BY 'PASSWORD'; GRANT SELECT ON "
            + LAB.jobTable()
            + " TO narrow@localhost");
    site.set("database.option_file", optionFile("narrow", "600"));
    String out = assertFinds("cannot read tres_table", "cannot store summaries");
    Pattern.compile("GRANT .*;").matcher(out).results().forEach(grant -> LAB.sql(grant.group()));
    assertThat(site.jobstats("check").checked())
        .containsPattern("pass +database +narrow")
        .doesNotContain("step_table");
    site.set("server.managers", "[root]");
    assertThat(site.jobstats("check").out())
        .contains("cannot read steps for the explorer", "_step_table` TO 'narrow'");
  }

  @Test
  void theExternalDatabasesReaderMustNotWrite() {
    site.set("external_database.option_file", optionFile("jobstats_writer", "600"))
        .set("external_database.read_option_file", optionFile("jobstats_reader", "644"));
    assertThat(site.jobstats("check").checked()).contains("can write to jobstats", "can only read");
    site.set("external_database.read_option_file", optionFile("jobstats_writer", "644"));
    assertFinds("fault +external db .*can change summaries");
  }

  @Test
  void aBrokenRuleIsReportedWithItsLine() {
    site.set("notes.mine", "{when: {value: cpu_utilisation, operator: '<', number: 5}, message: x}")
        .set("carbon.intensity", "-1");
    assertFinds("fault +notes .*config.yaml:\\d+: notes.mine", "fault +carbon .*carbon.intensity");
  }

  @Test
  void aSitesOwnEpilogHasToCallOurs() throws IOException {
    Path script =
        Files.writeString(site.tree().resolve("own"), "#!/bin/sh\n# /usr/bin/jobstats-epilog\n");
    LAB.setEpilog(script);
    LAB.run("chmod", "755", script.toString()).checked();
    site.set("epilog.start_worker", false);
    LAB.awaitEnd(LAB.submit("sleep 2"));
    assertFinds("fault +epilog .*does not seem to call");
    Files.writeString(script, "#!/bin/sh\nexit\n" + site.bin("jobstats-epilog") + "\n");
    LAB.awaitEnd(LAB.submit("sleep 2"));
    assertFinds("fault +epilog +job \\d+ ended .* left nothing");

    Files.writeString(script, "#!/bin/sh\n" + site.bin("jobstats-epilog") + "\n");
    LAB.awaitEnd(LAB.submit("true"));
    assertThat(site.jobstats("check").out()).containsPattern("pass +epilog .* ran, last");

    LAB.run("chmod", "o+w", site.tree() + "/bin").checked();
    assertFinds("fault +epilog .* can change: everyone can write to " + site.tree() + "/bin");
  }

  @Test
  void theExportersOwnProblemsAreGroupedByReason() {
    site.set("prometheus.cluster_names", "{lab: troubled}");
    try (RemoteWrite out = SERVER.writer()) {
      for (String problem :
          List.of(
              "g1|gpu_owner_unclear|GPU 2 has another job's process.",
              "g2|gpu_owner_unclear|GPU 2 has another job's process.",
              "g7|gpus_released|The node is drained.\u001b[2J")) {
        String[] parts = problem.split("\\|", -1);
        out.add(
            "jobstats_node_problem",
            Map.of(
                "cluster",
                "troubled",
                "instance",
                parts[0] + ":9306",
                "reason",
                parts[1],
                "detail",
                parts[2]),
            new long[] {System.currentTimeMillis() - 2000},
            new double[] {1});
      }
    }
    assertThat(
            assertFinds(
                "fault +nodes +gpu_owner_unclear on g\\[1-2]: GPU 2 has another job's process.\n",
                "warning +nodes +gpus_released on g7: The node is drained."))
        .doesNotContain("\u001b");
  }

  @Test
  void aSlurmConfWithoutTheEpilogAndGpuAccounting() {
    try (Lab bare = Lab.start()) {
      bare.stop(Daemon.SLURMCTLD);
      bare.run(
              "sed",
              "-i",
              "-E",
              "/^(EpilogSlurmctld|AccountingStorageTRES)=/d",
              bare.variable("SLURM_CONF"))
          .checked();
      // slurmdbd would hand back the TRES that it already knows.
      bare.stop(Daemon.SLURMDBD);
      bare.sql("DELETE FROM tres_table WHERE type = 'gres'");
      bare.start(Daemon.SLURMDBD);
      bare.start(Daemon.SLURMCTLD);
      assertThat(
              bare.install("site")
                  .configure(SERVER.url(), JobMix.SAMPLING_PERIOD)
                  .jobstats("check")
                  .out())
          .containsPattern("fault +epilog .*Add EpilogSlurmctld=/")
          .containsPattern("fault +gpus .*lacks gres/gpu")
          .contains("sacct shows no job");
    }
  }

  private String assertFinds(String... lines) {
    Run run = site.jobstats("check");
    Stream.of(lines).forEach(line -> assertThat(run.out()).as(run.err()).containsPattern(line));
    assertThat(run.exit()).isEqualTo(1);
    return run.out();
  }

  private static Path optionFile(String user, String mode) {
    Path file = LAB.directory().resolve(user + mode + ".cnf");
    LAB.run(
            List.of("install", "-m", mode, "/dev/stdin", file.toString()),
            LAB.environment(),
            "[client]\nuser=%s\npassword=PASSWORD\nsocket=%s\n"
                .formatted(user, LAB.variable("LAB_DB_SOCKET")))
        .checked();
    return file;
  }
}
