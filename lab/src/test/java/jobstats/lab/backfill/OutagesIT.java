package jobstats.lab.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import jobstats.core.config.StoreConfig;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Prometheus's faults are a stand-in's; MariaDB's are real. */
class OutagesIT {
  private final Cluster cluster = new Cluster();

  @Test
  void aHangingPrometheusEndsThePassAndTheNextCompletesIt() {
    failsAndRecovers(List.of(Fault.HANG));
  }

  @Test
  @Tag("full")
  void noFaultOfPrometheusStoresAnything() {
    failsAndRecovers(List.of(Fault.values()));
  }

  private void failsAndRecovers(List<Fault> faults) {
    JobMix workload = cluster.addJobs(40);
    cluster
        .site
        .set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1))
        .set("prometheus.timeout", "1s");
    assertThat(cluster.ingest("--timer").err()).hasLineCount(1).contains("is unreachable");
    for (Fault fault : faults) {
      try (FaultyServer server = FaultyServer.failing(fault)) {
        cluster.site.set("prometheus.url", server.url());

        Run run = cluster.ingest("--timer");

        assertThat(run.exit()).as("%s", fault).isOne();
        assertThat(run.err()).hasLineCount(1).contains("Prometheus at");
        assertThat(run.out()).contains("0 stored, 0 short, 0 no data, 0 kept, 40 failed");
        assertThat(server.queries()).isLessThan(100);
        assertThat(cluster.comments()).isEmpty();
      }
    }
    cluster.site.set("prometheus.url", Cluster.PROMETHEUS.url()).set("prometheus.timeout", "30s");
    cluster.ingest("--timer").checked();
    cluster.assertTrue(workload.jobs());
  }

  @Test
  void oneBadJobLeavesItsBatchBeAndThenWaitsItsTurn() {
    JobMix workload = cluster.addJobs(8);
    SyntheticJob bad =
        cluster
            .add(
                JobMix.of(cluster.job(987_654_321, Duration.ofHours(6), Duration.ofHours(1), 1)),
                true)
            .jobs()
            .getFirst();
    try (FaultyServer proxy = FaultyServer.proxying(Cluster.PROMETHEUS.url())) {
      proxy.failWhen(query -> query.contains("987654321"), Fault.TOO_MANY_SAMPLES);
      cluster.site.set("prometheus.url", proxy.url());

      Run run = cluster.ingest("--timer");

      assertThat(run.exit()).isOne();
      assertThat(run.out()).contains("8 stored, 0 short, 0 no data, 0 kept, 1 failed");
      assertThat(run.err()).hasLineCount(1).contains("job 987654321");
      assertThat(cluster.ingest("--timer").out()).contains("1 failed");
      assertThat(cluster.ingest("--timer").checked()).contains("0 failed");
    }
    cluster.assertTrue(workload.jobs());
    assertThat(cluster.comment(bad)).isEmpty();
  }

  @Test
  @Tag("full")
  void aJobThatMakesPrometheusFailIsSingledOut() {
    JobMix workload = cluster.addJobs(30);
    cluster.add(
        JobMix.of(cluster.job(987_654_321, Duration.ofHours(6), Duration.ofHours(1), 1)), true);
    try (FaultyServer proxy = FaultyServer.proxying(Cluster.PROMETHEUS.url())) {
      proxy.failWhen(query -> query.contains("987654321"), Fault.SERVER_ERROR);
      cluster.site.set("prometheus.url", proxy.url());

      assertThat(cluster.ingest().out())
          .contains("30 stored, 0 short, 0 no data, 0 kept, 1 failed");
    }
    cluster.assertTrue(workload.jobs());
  }

  @Test
  @Tag("full")
  void killsAndRestartsAtRandomPointsLeaveOnlyTrueSummaries() throws Exception {
    JobMix workload = cluster.addJobs(1500);
    SplittableRandom random = new SplittableRandom(3);

    for (int round = 0; round < 6; round++) {
      cluster.set("admin_comment = NULL", "TRUE");
      Process pass = cluster.spawn("-n", "0");
      stopInMidPass(pass, random.nextInt(1, workload.jobs().size() / 2));
      if (round % 3 == 2) {
        Cluster.LAB.kill(Daemon.MARIADB);
        Cluster.LAB.start(Daemon.MARIADB);
        assertThat(cluster.comments()).hasSizeLessThan(workload.jobs().size());
        Cluster.LAB.run("kill", "-CONT", Long.toString(pass.pid())).checked();
      } else {
        pass.destroyForcibly();
      }
      assertThat(pass.waitFor(Duration.ofMinutes(1))).isTrue();
      int left = workload.jobs().size() - cluster.storedAndTrue(workload.jobs());

      assertThat(left)
          .as("what a killed pass has left")
          .isBetween(round % 3 == 2 ? 0 : 1, workload.jobs().size() - 1);
      assertThat(cluster.ingest("-n", "0").checked()).contains(": " + left + " stored");
      cluster.assertTrue(workload.jobs());
    }
  }

  /** Lets the pass run in short turns, until it has stored so many jobs. */
  private void stopInMidPass(Process pass, int stored) {
    while (cluster.comments().size() < stored) {
      assertThat(pass.isAlive()).isTrue();
      Cluster.LAB
          .run("sh", "-c", "kill -CONT $0; sleep 0.03; kill -STOP $0", Long.toString(pass.pid()))
          .checked();
    }
  }

  @Test
  void twoPassesAtOnceDoNoHarm() throws Exception {
    JobMix workload = cluster.addJobs(100);
    Process other = cluster.spawn("--timer");

    cluster.ingest("--timer").checked();

    assertThat(other.waitFor()).isZero();
    cluster.assertTrue(workload.jobs());
  }

  @Test
  void aPassWaitsForNoLockOfSlurmdbd() {
    cluster.addJobs(5);
    cluster.set("admin_comment = 'JS1:Short'", "id_job > 1");
    try (Database slurmdbd =
        new SingleConnection(
            new StoreConfig.Login(Cluster.LAB.optionFile(), Cluster.LAB.variable("LAB_DB_NAME")))) {
      // Locks conflict both ways: a pass that wanted one of these rows would time out.
      Run run =
          slurmdbd.transaction(
              connection -> {
                Database.update(
                    connection,
                    "UPDATE " + cluster.table + " SET priority = 2 WHERE id_job IN (2, 3)",
                    List.of());
                return cluster.ingest("--timer");
              });

      assertThat(run.checked()).contains("1 stored");
    }
  }
}
