package jobstats.lab.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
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

/**
 * A cluster that runs in a chroot, and so calls the package that is installed there. Only
 * Prometheus runs outside.
 */
final class ChrootCluster implements AutoCloseable {
  /** The Debian packages that it needs. */
  static final String PACKAGES =
      "slurmctld slurmdbd slurmd slurm-client munge mariadb-server iproute2";

  private static final String SITE_FILES =
      """
      cd /
      find etc/jobstats var/lib/jobstats -printf '%p %u %g %m\\n' -type f -exec sha256sum {} +
      stat -c '%U %a' var/spool/jobstats
      """;

  private final Chroot host;
  private final Lab lab;
  private final JobExporter exporter;
  private final MetricsServer prometheus;

  ChrootCluster(Chroot host) {
    this.host = host;
    lab = Lab.start(Map.of("LAB_SLURM_USER", "slurm"), host.launcher());
    exporter = new JobExporter(lab);
    prometheus = MetricsServer.scraping(exporter.target(), Duration.ofSeconds(1));
  }

  /**
   * Packs the built product as DIRECTORY/1 and DIRECTORY/2, two releases, and the small packages of
   * the second as DIRECTORY/node.
   */
  static void pack(String kind, Path directory) {
    Chroot.onHost(
        """
        . "$1/scripts/lib/tools.sh"
        . "$1/scripts/lib/packages.sh"
        package_kinds=("$4")
        for release in 1 2; do make_packages "$2" 1.0.0 $release "$3/$release"; done
        cp -a "$2" "$3/tree"
        make_node_packages "$3/tree" 1.0.0 2 "$3/node"
        """,
        Checkout.root().toString(),
        Checkout.dist().toString(),
        directory.toString(),
        kind);
  }

  Lab lab() {
    return lab;
  }

  URI prometheusUrl() {
    return prometheus.url();
  }

  /** Does by hand what the install page asks for. */
  void configure() throws IOException {
    host.write(
        "/etc/jobstats/config.yaml",
        """
        slurm: {conf: %s}
        prometheus: {url: "%s", sampling_period: 2s}
        database: {option_file: /etc/jobstats/slurm-db.cnf}
        """
            .formatted(lab.variable("SLURM_CONF"), prometheus.url()));
    host.shell("install -o slurm -m 600 " + lab.optionFile() + " /etc/jobstats/slurm-db.cnf");
    host.write("/var/lib/jobstats/state", "the web server's\n");
    lab.setEpilog(Path.of("/usr/bin/jobstats-epilog"));
  }

  /** The names, owners, modes and contents of what no package may change. */
  String siteFiles() {
    return host.shell(SITE_FILES);
  }

  /**
   * Runs a job, holds its stored summary against its row and the command's answer, and returns its
   * id.
   */
  long storesAJob() {
    long id = lab.submit("sleep 15", "--mem=100M");
    JobRow row = lab.awaitComments(id).getFirst();
    Json.Obj stored = Js1.in(row.comment()).orElseThrow().document();

    assertThat(exporter.served(row)).isNotEmpty();
    assertThat(Numbers.of(stored))
        .containsEntry("total_time", (double) (row.end() - row.start()))
        .containsEntry("nodes/n1/total_memory", 100.0 * (1 << 20));
    assertThat(JsonReader.read(host.shell("jobstats -j " + id), "the output"))
        .isEqualTo(SummaryJson.classicKeys(stored));
    return id;
  }

  void backfills(long id) {
    lab.sql("UPDATE " + lab.jobTable() + " SET admin_comment = NULL");
    await()
        .atMost(Duration.ofMinutes(4))
        .pollInterval(Duration.ofSeconds(5))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .untilAsserted(
            () -> {
              host.shell("runuser -u slurm -- ingest_jobstats -c " + lab.cluster());
              assertThat(lab.rows(id).getFirst().comment()).startsWith("JS1:H4sI");
            });
  }

  @Override
  public void close() {
    try (lab;
        exporter) {
      prometheus.close();
    }
  }
}
