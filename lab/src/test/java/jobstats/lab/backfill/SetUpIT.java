package jobstats.lab.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.synthetic.JobMix;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SetUpIT {
  private final Cluster cluster = new Cluster();

  private void login(String options) throws IOException {
    cluster.site.set(
        "database.option_file", Files.writeString(cluster.site.tree().resolve("my.cnf"), options));
  }

  private static void assertOneError(Run run, String words) {
    assertThat(run.exit()).isOne();
    assertThat(run.err()).hasLineCount(1).contains(words);
  }

  @Test
  void anUnknownClusterIsOneErrorAndTheOthersAreDone() {
    JobMix workload = cluster.addJobs(2);

    assertOneError(cluster.ingest("-c", "nowhere"), "has no cluster nowhere");
    cluster.assertTrue(workload.jobs());
  }

  @Test
  void aBadOptionFileAndAMissingGrantAreOneErrorEach() throws IOException {
    JobMix workload = cluster.addJobs(2);
    Cluster.LAB.sql(
        "CREATE USER few@localhost IDENTIFIED BY 'a #b'; GRANT SELECT ON tres_table TO"
            + " few@localhost; GRANT SELECT ON "
            + cluster.table
            + " TO few@localhost");
    String client =
        "[client]\nuser='few'\nsocket=\"" + Cluster.LAB.variable("LAB_DB_SOCKET") + "\"\n";

    cluster.site.set("database.option_file", "/nonexistent/my.cnf");
    assertOneError(cluster.ingest(), "/nonexistent/my.cnf");
    login(client + "password=wrong\n");
    assertOneError(cluster.ingest(), "Check the user and password");
    login(client + "password=\"a #b\" # quoted\n");
    assertOneError(cluster.ingest(), "lacks a grant");

    Cluster.LAB.sql(
        "GRANT UPDATE (admin_comment, mod_time) ON " + cluster.table + " TO few@localhost");
    cluster.ingest().checked();
    cluster.assertTrue(workload.jobs());
  }

  @Test
  @Tag("full")
  void sslCaIsTheOnlyAuthorityThatIsTrusted() throws IOException {
    JobMix workload = cluster.addJobs(2);
    Path directory = Files.createDirectory(Cluster.LAB.directory().resolve("tls"));
    for (String name : List.of("server", "other")) {
      Cluster.LAB
          .run(
              "openssl",
              "req",
              "-x509",
              "-newkey",
              "rsa:2048",
              "-nodes",
              "-subj",
              "/CN=" + name,
              "-keyout",
              directory + "/" + name + ".key",
              "-out",
              directory + "/" + name + ".pem")
          .checked();
    }
    Cluster.LAB.run("chmod", "-R", "a+rX", directory.toString()).checked();
    String port =
        Cluster.LAB
            .sql(
                "CREATE USER tls@'127.0.0.1' IDENTIFIED BY 'p' REQUIRE SSL; GRANT SELECT, UPDATE ON"
                    + " * TO tls@'127.0.0.1'; SELECT @@port")
            .getFirst()
            .getFirst();
    Files.writeString(
        Cluster.LAB.directory().resolve("etc/mariadbd.cnf"),
        "[mysqld]\nssl-cert=%1$s/server.pem\nssl-key=%1$s/server.key\n".formatted(directory),
        StandardOpenOption.APPEND);
    Cluster.LAB.stop(Daemon.MARIADB);
    Cluster.LAB.start(Daemon.MARIADB);
    String client =
        "[client]\nuser=tls\npassword=p\nhost=127.0.0.1\nport=" + port + "\nssl-ca=" + directory;

    login(client + "/other.pem\n");
    assertOneError(cluster.ingest(), "the database");
    login(client + "/server.pem\n");
    cluster.ingest().checked();
    cluster.assertTrue(workload.jobs());
  }

  @Test
  void theDaemonReportsAnOutageRecoversAndStopsOnSigterm() throws Exception {
    JobMix workload = cluster.addJobs(5);
    String address = "127.0.0.1:" + FreePorts.block(1);
    try (FaultyServer proxy = FaultyServer.proxying(Cluster.PROMETHEUS.url())) {
      proxy.fail(Fault.HTML);
      cluster
          .site
          .set("prometheus.url", proxy.url())
          .set("backfill.listen", address)
          .set("backfill.interval", "1s");
      Process daemon = cluster.spawn("daemon");
      try {
        awaitPage(address + "/healthz", "503 " + cluster.name + ": Prometheus at");
        awaitPage(
            address + "/metrics",
            "jobstats_ingest_backlog_jobs{cluster=\"" + cluster.name + "\",} 5.0");
        proxy.heal();
        awaitPage(address + "/metrics", "outcome=\"stored\",} 5.0");
        awaitPage(address + "/healthz", "200 ok");
        cluster.assertTrue(workload.jobs());

        proxy.fail(Fault.HANG);
        int queries = proxy.queries();
        cluster.addJobs(1);
        await().until(() -> proxy.queries() > queries);
        daemon.destroy();
        assertThat(daemon.waitFor()).isZero();
      } finally {
        daemon.destroyForcibly();
      }
    }
  }

  private static void awaitPage(String page, String text) {
    try (HttpClient client = HttpClient.newHttpClient()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                HttpResponse<String> response =
                    client.send(
                        HttpRequest.newBuilder(URI.create("http://" + page)).build(),
                        HttpResponse.BodyHandlers.ofString());
                assertThat(response.statusCode() + " " + response.body()).contains(text);
              });
    }
  }

  @Test
  void systemdAcceptsTheUnitsAndPromtoolTheRules() throws IOException {
    Path directory = Files.createDirectory(cluster.site.tree().resolve("units"));
    for (String unit :
        List.of("jobstats-ingest.service", "jobstats-ingest@.service", "jobstats-ingest@.timer")) {
      Files.writeString(
          directory.resolve(unit),
          Files.readString(Checkout.root().resolve("systemd").resolve(unit))
              .replace("/usr/bin/", cluster.site.tree() + "/bin/"));
    }

    Run verify =
        Cluster.LAB.run(
            "systemd-analyze",
            "verify",
            directory + "/jobstats-ingest.service",
            directory + "/jobstats-ingest@a-1.service",
            directory + "/jobstats-ingest@a-1.timer");

    assertThat(verify.checked() + verify.err()).doesNotContain("jobstats-ingest");
    assertThat(
            Cluster.LAB
                .run(
                    "promtool",
                    "test",
                    "rules",
                    Checkout.root() + "/lab/src/test/resources/ingest-rules-test.yaml")
                .checked())
        .contains("SUCCESS");
  }
}
