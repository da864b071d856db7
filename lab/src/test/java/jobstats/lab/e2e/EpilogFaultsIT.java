package jobstats.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jobstats.lab.e2e.SharedLab.awaitLog;
import static jobstats.lab.e2e.SharedLab.comment;
import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.pastJob;
import static jobstats.lab.e2e.SharedLab.pastJobs;
import static jobstats.lab.e2e.SharedLab.siteForPastJobs;
import static jobstats.lab.e2e.SharedLab.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever is broken: exit 0, a log line that names the cause, and nothing stored. */
@Execution(ExecutionMode.CONCURRENT)
class EpilogFaultsIT {
  @AutoClose private final Site site = siteForPastJobs().set("prometheus.settle", "2s");
  private final SyntheticJob job = pastJob();

  @ParameterizedTest
  @CsvSource({
    "HANG, prometheus.timeout",
    "TOO_MANY_SAMPLES, too many samples",
    "TOO_MANY_REQUESTS, 429",
    "SERVER_ERROR, the disk is gone",
    "BAD_GATEWAY, 502",
    "HTML, ''",
    "CUT_OFF, ''",
    "PARTIAL, a store is down",
    "NONSENSE, ''"
  })
  void prometheusFails(Fault fault, String cause) {
    try (FaultyServer server = FaultyServer.failing(fault)) {
      site.set("prometheus.url", server.url()).set("prometheus.timeout", "2s");
      assertStoresNothing("Prometheus at " + server.url() + ".*" + cause);
    }
  }

  @Test
  void prometheusIsDown() {
    site.set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1));
    assertStoresNothing("Prometheus at .* is unreachable");
  }

  @Test
  void prometheusIsDownWhenAShortJobsExactValuesAreAskedFor() {
    site.set("prometheus.sampling_period", "5m");
    prometheusIsDown();
  }

  @Test
  void prometheusLacksTheJob() {
    site.set("prometheus.cluster_names", "{lab: other}");
    assertStoresNothing("no data for job " + job.id() + ".*have cluster=.lab., not .other.");
  }

  @Test
  void databaseIsDown() throws IOException {
    useDatabaseAt(FreePorts.block(1));
    assertStoresNothing("database.*refused");
  }

  @Test
  void databaseNeverAnswers() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      useDatabaseAt(silent.getLocalPort());
      assertStoresNothing("database.*(timed out|timeout|no answer)");
    }
  }

  @Test
  void databaseAnswersNonsense() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      Thread.ofVirtual()
          .start(
              () -> {
                while (!server.isClosed()) {
                  try (Socket client = server.accept()) {
                    client.getOutputStream().write("220 this is a mail server\r\n".getBytes(UTF_8));
                  } catch (IOException _) {
                    // The client has hung up, or the test has ended.
                  }
                }
              });
      useDatabaseAt(server.getLocalPort());
      assertStoresNothing("the database slurm_acct_db");
    }
  }

  @Test
  void databaseRefusesTheLogin() throws IOException {
    useDatabaseAt(Integer.parseInt(lab().variable("LAB_DB_PORT")));
    assertStoresNothing("access denied");
  }

  @Test
  void configHasABadValue() {
    site.set("prometheus.timeout", "soon");
    assertStoresNothing("prometheus.timeout");
  }

  /** Such a file cannot name a log file, so the line goes to standard error and to syslog. */
  @Test
  void configIsNotYaml() throws IOException {
    Files.writeString(site.configFile(), "prometheus: [\n");

    Run run = site.epilog(job.id());
    assertThat(run.exit()).isZero();
    assertThat(run.err()).contains(site.configFile().toString());
    assertThat(site.workers()).isEmpty();
    assertThat(comment(job.id())).isEmpty();
  }

  @Test
  void spoolDirectoryIsMissing() {
    site.set("epilog.spool_dir", site.tree().resolve("no/such/spool"));
    assertStoresNothing("no/such/spool");
  }

  @Test
  void spoolDirectoryIsAFile() {
    site.set("epilog.spool_dir", site.configFile());
    assertStoresNothing("config.yaml.*directory");
  }

  @Test
  void spoolDirectoryIsOpenToEveryone() {
    lab().run("chmod", "777", site.spool().toString()).checked();
    assertStoresNothing("everyone can write");
  }

  @Test
  void spoolIsFull() {
    site.set("epilog.start_worker", false).set("epilog.spool_limit", 3);
    List<SyntheticJob> earlier = pastJobs(3, 1, 0);
    earlier.forEach(other -> site.epilog(other.id()).checked());
    assertThat(site.epilog(job.id()).exit()).isZero();
    awaitLog(site, "spool.*(full|limit)");

    site.jobstats("worker").checked();
    earlier.forEach(other -> Comments.assertSummarises(comment(other.id()), other));
    assertThat(comment(job.id())).isEmpty();
  }

  @Test
  void slurmNamesNoJob() {
    assertThat(site.run("jobstats-epilog", "").exit()).isZero();
    awaitLog(site, "SLURM_(JOB_ID|CLUSTER_NAME)");
  }

  @Test
  void sacctmgrIsRefusedOnSlurm2205AndUsedOnLaterOnes() {
    site.unset("database");
    if (lab().isSlurm2205()) {
      assertStoresNothing("22\\.05.*lower-cases.*store: sql");
    } else {
      site.epilog(job.id()).checked();
      Comments.assertSummarises(SharedLab.awaitComment(job.id()), job);
    }
  }

  private void useDatabaseAt(int port) throws IOException {
    Path file =
        Files.writeString(
            site.tree().resolve("etc/db.cnf"),
            "[client]\nhost=127.0.0.1\nport=" + port + "\nuser=nobody\npassword=none\n");
    site.set("database.option_file", file);
  }

  private void assertStoresNothing(String cause) {
    assertThat(site.epilog(job.id()).exit()).isZero();
    awaitLog(site, cause);
    soon()
        .during(Duration.ofSeconds(1))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> comment(job.id()).isEmpty());
  }
}
