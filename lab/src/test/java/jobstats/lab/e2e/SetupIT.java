package jobstats.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import jobstats.lab.metrics.RemoteWrite;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * {@code jobstats setup} on one site, step by step. The virtual machine's test has a real systemd,
 * and {@link SetupHostsIT} has other hosts and users.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@OwnCluster
class SetupIT {
  @AutoClose
  private static final Lab LAB =
      Lab.start(Map.of("LAB_DB_EXTRA", "innodb_snapshot_isolation=ON"), List.of());

  @AutoClose private static final MetricsServer PROMETHEUS = MetricsServer.start();
  private static final Path SLURM_CONF = Path.of(LAB.variable("SLURM_CONF"));
  private static final Path CALLED = LAB.directory().resolve("called");
  private static final Site SITE = LAB.install("fresh");
  private static String original;

  @BeforeAll
  static void start() throws IOException {
    LAB.awaitEnd(LAB.submit("true"));
    Files.writeString(
        Path.of(LAB.variable("LAB_EPILOG")), "#!/bin/sh\necho $SLURM_JOB_ID >>" + CALLED + "\n");
    original = Files.readString(SLURM_CONF);
    Files.writeString(
        SITE.configFile(),
        "# The site’s own\nepilog: {spool_dir: "
            + SITE.spool()
            + "}\nprometheus:\n  exporters: []  # for now\n");
    shell("chmod -R go-w sites");
    systemctl("exit 1");
    long now = System.currentTimeMillis();
    try (RemoteWrite out = PROMETHEUS.writer()) {
      // Every 5 s at first, and lately every 20 s.
      long[] times = {-80, -75, -70, -65, -60, -55, -50, -45, -40, -20, 0};
      Arrays.setAll(times, i -> now + 1000 * times[i]);
      double[] ones = new double[times.length];
      Arrays.fill(ones, 1);
      out.add("up", Map.of("instance", "n1:9306", "cluster", "Lab One"), times, ones);
      out.add("up", Map.of("instance", "n2:9306", "cluster", "Lab One"), times, ones);
      // Another cluster on the same server has a node of the same name.
      out.add(
          "up", Map.of("instance", "n1:9306", "cluster", "A", "job", "jobstats-A"), times, ones);
      out.add("DCGM_FI_DEV_FB_USED", Map.of("instance", "n1:9400", "gpu", "0"), times, ones);
    }
  }

  @Test
  @Order(1)
  void withoutYesItOnlyPrintsItsPlan() {
    String before = files();

    assertThat(setup(PROMETHEUS).checked())
        .contains(
            "sampling_period: 20s",
            "[cgroup, dcgm]",
            "Lab One",
            "GRANT SELECT, UPDATE (admin_comment, mod_time)",
            "Nothing was changed")
        .containsSubsequence("innodb_snapshot_isolation=OFF", "CREATE USER")
        .containsPattern("By hand: .*\n +systemctl enable --now jobstats-ingest@lab.timer")
        .doesNotContain("--allow");
    assertThat(files()).isEqualTo(before);
  }

  @Test
  @Order(2)
  void aTreeThatOthersCanChangeIsRefused() {
    String before = files();
    for (String path : List.of("sites", "sites/fresh/etc", "sites/fresh/bin/jobstats")) {
      shell("chmod g+w " + path);
      Run run = setup(PROMETHEUS, "--yes");
      shell("chmod g-w " + path);

      assertThat(run.exit()).isOne();
      assertThat(run.err()).contains("a group can write to " + LAB.directory().resolve(path));
    }
    assertThat(files()).isEqualTo(before);
  }

  @Test
  @Order(3)
  void isolationStaysOnUnlessSlurmdbdRestarts() throws IOException {
    Run run = setup(PROMETHEUS, "--yes");
    assertThat(run.out())
        .as(run.err())
        .containsPattern(
            "By hand: Turn it off.*\n +systemctl stop slurmdbd\n.*SET GLOBAL.*\n.* start slurmdbd")
        .containsPattern("fault +database +innodb_snapshot_isolation is ON");
    assertThat(isolation()).isEqualTo("1");

    // Some other slurmdbd is this host's unit.
    systemctl("[ $1 = show ] && echo 1 || touch restarted");
    assertThat(setup(PROMETHEUS, "--yes").out()).contains("By hand: Turn it off");
    assertThat(LAB.directory().resolve("restarted")).doesNotExist();

    systemctl("[ $1 = show ] && cat state/slurmdbd.pid");
    assertThat(setup(PROMETHEUS, "--yes").err()).contains("systemctl failed");
    assertThat(isolation()).isEqualTo("1");
  }

  @Test
  @Order(4)
  void isolationGoesOffNowAndForGood() throws IOException {
    String slurmdbd = shell("cat state/slurmdbd.pid");
    systemctl(
        "case $1 in show) cat state/slurmdbd.pid;;" + " stop|start) ./slurm $1 . slurmdbd;; esac");

    assertThat(setup(PROMETHEUS, "--yes").checked())
        .containsPattern("pass +database +jobstats@")
        .containsPattern("\nChanges made: [1-9]")
        .doesNotContain("By hand: Turn it off", "fault ");
    assertThat(isolation()).isEqualTo("0");
    assertThat(shell("cat state/slurmdbd.pid")).isNotEqualTo(slurmdbd);

    LAB.stop(Daemon.MARIADB);
    LAB.start(Daemon.MARIADB);
    assertThat(isolation()).isEqualTo("0");
  }

  @Test
  @Order(5)
  void slurmConfWaitsForTheBackupAndThenKeepsTheSitesEpilog() {
    assertThat(setup(PROMETHEUS, "--yes").checked())
        .containsPattern("By hand: Install jobstats on backup.*\n +jobstats setup --yes --prom");
    assertThat(SLURM_CONF).hasContent(original);

    setUpBackup();
    assertThat(setup(PROMETHEUS, "--yes").checked())
        .containsPattern("warning +epilog .* has not run since")
        .doesNotContain("Restart slurmctld", "nothing shows", "fault ");
    long id = LAB.submit("sleep 2");
    assertThat(LAB.awaitComments(id)).map(JobRow::comment).containsExactly("JS1:Short");
    assertThat(CALLED).content().contains(Long.toString(id));
    assertThat(SITE.configFile()).content(UTF_8).contains("# The site’s own", "# for now");
    assertThat(shell("cat etc/slurm.conf.before-jobstats-*")).isEqualTo(original);

    String done = files();
    assertThat(setup(PROMETHEUS, "--yes").checked())
        .containsPattern("pass +epilog .* ran, last")
        .contains("\nChanges made: 0. ");
    assertThat(files()).isEqualTo(done);
  }

  @Test
  @Order(6)
  void aFirstEpilogIsNotTakenOnTrust() {
    LAB.stop(Daemon.SLURMCTLD);
    shell("sed -i /^EpilogSlurmctld=/d etc/slurm.conf");
    LAB.start(Daemon.SLURMCTLD);
    assertThat(setup(PROMETHEUS, "--yes").out()).contains("Install jobstats on backup");
    assertThat(SLURM_CONF).content().doesNotContain("EpilogSlurmctld");

    setUpBackup();
    String out = setup(PROMETHEUS, "--yes").checked();
    assertThat(SLURM_CONF).content().contains("EpilogSlurmctld=" + SITE.bin("jobstats-epilog"));
    assertThat(out).doesNotContainPattern("pass +epilog");
    assertThat(out.contains("By hand: Restart slurmctld")).isEqualTo(LAB.isSlurm2205());

    SharedLab.soon().until(() -> SITE.workers().isEmpty());
    LAB.awaitEnd(LAB.submit("sleep 2"));
    assertThat(SITE.jobstats("check").out())
        .containsPattern(
            LAB.isSlurm2205()
                ? "fault +epilog +job \\d+ ended .* restart slurmctld"
                : "pass +epilog");

    LAB.stop(Daemon.SLURMCTLD);
    LAB.start(Daemon.SLURMCTLD);
    LAB.awaitEnd(LAB.submit("sleep 1"));
    assertThat(SITE.jobstats("check").out()).containsPattern("pass +epilog .* ran, last");
  }

  @Test
  @Order(7)
  void prometheusIsAskedForItsIntervalAndLetInWhereItIsRefused() throws IOException {
    HttpServer exporter =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    exporter.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(403, -1);
          exchange.close();
        });
    exporter.start();
    String job =
        "{job_name: jobstats-lab, scrape_interval: %s, static_configs: [{targets: ['127.0.0.1:"
            + exporter.getAddress().getPort()
            + "'], labels: {instance: 'n1:9306', cluster: Lab One}}]}";
    List<String> scrapes = new CopyOnWriteArrayList<>(List.of(job.formatted("1s")));
    try (MetricsServer server = MetricsServer.start(new PrometheusKind(scrapes, List.of()))) {
      SharedLab.soon()
          .untilAsserted(() -> assertThat(setup(server).checked()).contains("--allow 127.0.0.1"));
      String out = setup(server, "--yes").out();
      assertThat(out)
          .contains(
              "scrapes them every 1 s",
              "as root on n1,",
              "in place of the static_configs of jobstats-lab",
              "Start the exporter on n2,")
          .doesNotContain("does not answer on n1")
          .containsPattern("fault +targets +Prometheus gets HTTP 403 from n1,.*--allow");
      assertAllows(out);

      scrapes.set(0, job.formatted("45s"));
      server.restart();
      assertThat(SITE.jobstats("check").out()).containsPattern("fault +sampling .* to 45s");
      assertThat(setup(server, "--yes").out())
          .contains("sampling_period: 45s")
          .containsPattern("pass +sampling .*every 45 s");
    } finally {
      exporter.stop(0);
    }
  }

  @Test
  @Order(8)
  void aNewSiteIsToldOfTheFileTheTimerAndTheExporters() throws IOException {
    Files.writeString(SITE.configFile(), "prometheus: {exporters: []}\n");
    try (MetricsServer server = MetricsServer.start()) {
      assertThat(setup(server).checked())
          .contains(
              "file_sd_configs: [{files: ['/var/lib/jobstats-targets/lab.json']}]",
              "exporters: [cgroup, nvidia, amd]",
              "systemctl enable --now jobstats-targets.timer",
              "systemctl enable --now jobstats-metrics.service",
              "job_name: jobstats_timers_lab",
              "share/prometheus/*.rules.yaml")
          .containsPattern(
              "Start the exporter on n\\[1-2],.*\n +systemctl enable --now jobstats-node");
    }
  }

  /** The printed commands keep a node's other options, and can be run twice. */
  private static void assertAllows(String out) throws IOException {
    Path file = LAB.directory().resolve("defaults");
    String commands =
        out.lines()
            .dropWhile(line -> !line.contains("file=/etc/default/jobstats-node"))
            .skip(1)
            .takeWhile(line -> !line.contains("systemctl"))
            .collect(Collectors.joining("\n", "file=" + file + "\n", "\n"));
    for (Map.Entry<String, String> change :
        Map.of(
                "", "--allow 127.0.0.1",
                "OPTIONS='--listen 127.0.0.1:9306'", "--allow 127.0.0.1 --listen 127.0.0.1:9306",
                "OPTIONS=\"--allow 127.0.0.10\"\n", "--allow 127.0.0.1,127.0.0.10")
            .entrySet()) {
      Files.writeString(file, change.getKey());
      assertThat(shell(commands + commands + ". $file; echo $OPTIONS").strip())
          .isEqualTo(change.getValue());
    }
  }

  /** Leaves what setup on the backup would. */
  private static void setUpBackup() {
    shell("cp state/jobstats-epilog.$(hostname -s) state/jobstats-epilog.backup");
  }

  /** Puts a script in systemctl's place. It runs in the lab's directory. */
  private static void systemctl(String script) throws IOException {
    Path file = Files.createDirectories(LAB.directory().resolve("bin")).resolve("systemctl");
    Files.writeString(file, "#!/bin/sh\ncd " + LAB.directory() + "\n" + script + "\n");
    shell("chmod 755 bin/systemctl");
  }

  private static Run setup(MetricsServer server, String... more) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "PATH=" + LAB.directory() + "/bin:" + LAB.variable("PATH"),
                SITE.bin("jobstats").toString(),
                "setup",
                "--prometheus",
                server.url().toString()));
    command.addAll(List.of(more));
    return LAB.run(command.toArray(String[]::new));
  }

  private static String isolation() {
    return LAB.sql("SELECT @@global.innodb_snapshot_isolation").getFirst().getFirst();
  }

  private static String files() {
    return shell("find etc sites/fresh/etc -type f -printf '%p %T@\n'");
  }

  private static String shell(String script) {
    return LAB.run("sh", "-c", "cd " + LAB.directory() + "\n" + script).checked();
  }
}
