package jobstats.lab.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.JobExporter;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.truth.Numbers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The .deb's life on a Debian 12 that has Slurm and no Java. Only Prometheus runs outside it. */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class DebIT {
  private static final String SITE_FILES =
      "cd /; find etc/jobstats var/lib/jobstats -printf '%p %u %g %m\\n"
          + "' -type f -exec sha256sum {} +; stat -c '%U %a' var/spool/jobstats";

  @Test
  void installsStoresSummariesAndKeepsTheSitesFilesOnUpgrade() throws IOException {
    // Under /tmp, which the chroot shares.
    Path packages = Files.createTempDirectory(Path.of("/tmp"), "jobstats-packages");
    try (Chroot debian = new Chroot()) {
      Chroot.onHost(
          """
          . "$1/scripts/lib/tools.sh"
          . "$1/scripts/lib/packages.sh"
          for release in 1 2; do make_packages "$2" 1.0.0 $release "$3/$release"; done
          """,
          Checkout.root().toString(),
          Checkout.dist().toString(),
          packages.toString());
      debian.bootstrap("slurmctld slurmdbd slurmd slurm-client munge mariadb-server iproute2");

      debian.shell("dpkg -i " + packages + "/1/*.deb");
      assertThat(debian.shell("find /usr -name java -not -type d")).isEmpty();
      assertThat(debian.shell("jobstats --version"))
          .contains(Files.readString(Checkout.dist().resolve("VERSION")).strip());
      assertThat(
              debian
                  .shell(
                      "stat -c '%U %a' /var/spool/jobstats /var/lib/jobstats"
                          + " /etc/jobstats/config.yaml")
                  .lines())
          .containsExactly("slurm 700", "jobstats-web 750", "root 644");
      assertThat(debian.shell("zcat /usr/share/man/man1/jobstats.1.gz")).contains(".TH");

      try (Lab lab = Lab.start(Map.of("LAB_SLURM_USER", "slurm"), debian.launcher());
          JobExporter exporter = new JobExporter(lab);
          MetricsServer prometheus =
              MetricsServer.scraping(exporter.target(), Duration.ofSeconds(1))) {
        configure(debian, lab, prometheus);
        long id = storesAJob(debian, lab, exporter);
        backfills(debian, lab, id);

        debian.write("/var/lib/jobstats/state", "the web server's\n");
        String before = debian.shell(SITE_FILES);
        debian.shell("dpkg -i " + packages + "/2/*.deb");
        assertThat(debian.shell("dpkg-query -W jobstats")).contains("1.0.0-2");
        assertThat(debian.shell(SITE_FILES)).isEqualTo(before);
        storesAJob(debian, lab, exporter);

        debian.shell("flock /var/spool/jobstats dpkg --purge jobstats");
        assertThat(debian.shell("test ! -e /opt/jobstats; find /usr -iname '*jobstats*'"))
            .isEmpty();
        assertThat(debian.shell(SITE_FILES)).isEqualTo(before);
      }
    } finally {
      Chroot.onHost("rm -rf \"$1\"", packages.toString());
    }
  }

  private static void configure(Chroot debian, Lab lab, MetricsServer prometheus)
      throws IOException {
    debian.write(
        "/etc/jobstats/config.yaml",
        """
        slurm: {conf: %s}
        prometheus: {url: "%s", sampling_period: 2s}
        database: {option_file: /etc/jobstats/slurm-db.cnf}
        """
            .formatted(lab.variable("SLURM_CONF"), prometheus.url()));
    debian.shell("install -o slurm -m 600 " + lab.optionFile() + " /etc/jobstats/slurm-db.cnf");
    lab.setEpilog(Path.of("/usr/bin/jobstats-epilog"));
  }

  private static long storesAJob(Chroot debian, Lab lab, JobExporter exporter) {
    long id = lab.submit("sleep 15", "--mem=100M");
    JobRow row = lab.awaitComments(id).getFirst();
    Json.Obj stored = Js1.in(row.comment()).orElseThrow().document();

    assertThat(exporter.served(row)).isNotEmpty();
    assertThat(Numbers.of(stored))
        .containsEntry("total_time", (double) (row.end() - row.start()))
        .containsEntry("nodes/n1/total_memory", 100.0 * (1 << 20));
    assertThat(JsonReader.read(debian.shell("jobstats -j " + id), "the output"))
        .isEqualTo(SummaryJson.classicKeys(stored));
    return id;
  }

  private static void backfills(Chroot debian, Lab lab, long id) {
    lab.sql("UPDATE " + lab.jobTable() + " SET admin_comment = NULL");
    await()
        .atMost(Duration.ofMinutes(4))
        .pollInterval(Duration.ofSeconds(5))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .untilAsserted(
            () -> {
              debian.shell("runuser -u slurm -- ingest_jobstats -c " + lab.cluster());
              assertThat(lab.rows(id).getFirst().comment()).startsWith("JS1:H4sI");
            });
  }
}
