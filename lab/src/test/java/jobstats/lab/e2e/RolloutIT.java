package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.series.Series;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import jobstats.lab.web.Explorer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * From Slurm's nodes to a real Prometheus's targets and alerts. Only n1 gets an exporter, so
 * Prometheus is told to drop every target but this test's own exporter.
 */
@Tag("full")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RolloutIT {
  /** Holds the port of the nodes that have no slurmd. */
  @AutoClose private static final ServerSocket SILENT = silent();

  @AutoClose
  private static final Lab LAB =
      Lab.start(
          Map.of(
              "LAB_SLURM_EXTRA",
              """
              MaxNodeCount=10
              NodeName=f1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=%1$d State=FUTURE
              """
                  .formatted(SILENT.getLocalPort())),
          List.of());

  private static final int PORT = FreePorts.block(2);
  private static final String METRICS = "127.0.0.1:" + (PORT + 1);
  private static final Site SITE = LAB.install("rollout");
  private static final Path TARGETS = SITE.tree().resolve("targets");
  private static final Path FILE = TARGETS.resolve("lab.json");
  private static final List<Process> PROCESSES = new ArrayList<>();

  @AfterAll
  static void stop() {
    PROCESSES.forEach(Process::destroyForcibly);
  }

  @Test
  @Order(1)
  void theFileFollowsSlurm() {
    SITE.set("slurm.conf", LAB.variable("SLURM_CONF"));
    assertThat(targets()).contains("Wrote");
    assertThat(FILE).content().contains("\"n1:" + PORT, "\"n2:" + PORT).doesNotContain("f1");
    assertThat(targets()).isEmpty();

    slurm("update", "NodeName=f1", "State=DOWN", "Reason=test");
    slurm(
        "create",
        "NodeName=d1",
        "NodeHostname=localhost",
        "NodeAddr=127.0.0.1",
        "Port=" + SILENT.getLocalPort(),
        "State=FUTURE");
    slurm("update", "NodeName=d1", "State=DOWN", "Reason=test");
    targets();
    assertThat(FILE).content().contains("\"f1:" + PORT, "\"d1:" + PORT);

    slurm("delete", "NodeName=d1");
    targets();
    assertThat(FILE).content().contains("f1").doesNotContain("d1");

    SITE.jobstats("targets", "--dir", TARGETS + "2").checked();
    assertThat(Path.of(TARGETS + "2/lab.json")).content().contains("n1:9445");
    SITE.set("prometheus.exporters", "[cgroup, dcgm]");
    Run two = SITE.jobstats("targets", "--dir", TARGETS + "2", "-c", "absent,lab");
    assertThat(two.exit()).isOne();
    assertThat(two.err()).contains("absent.json");
    assertThat(Path.of(TARGETS + "2/lab.json"))
        .content()
        .contains("n1:9306")
        .doesNotContain("9445");
  }

  @Test
  @Order(2)
  void prometheusFindsTheNodesAndEveryMetricOfTheRules() throws IOException {
    LAB.awaitEnd(LAB.submit("true"));
    slurm("update", "NodeName=n1", "NodeAddr=localhost");
    targets();
    Path empty = Files.createDirectory(SITE.tree().resolve("empty"));
    Path ingest = Files.createDirectory(SITE.tree().resolve("ingest"));
    SITE.set("prometheus.exporters", "[cgroup, nvidia]")
        .set("backfill.state_dir", ingest)
        .set("guard.state_dir", SITE.tree().resolve("guard"))
        .set("guard.policies", "[{name: idle, warn_after: 1h}]");
    Process exporter =
        start(
            "node",
            "--node-name",
            "n1",
            "--listen",
            "127.0.0.1:" + PORT,
            "--gpu-listen",
            "off",
            "--cgroup-root",
            empty.toString(),
            "--sys-root",
            empty.toString(),
            "--proc-root",
            empty.toString());
    start("metrics", "--listen", METRICS, "--targets-dir", TARGETS.toString());
    SharedLab.soon().until(() -> listens(PORT) && listens(PORT + 1));
    String own =
        "scrape_interval: 1s, relabel_configs: [{source_labels: [__address__], regex: 'localhost:%d', action: keep}]"
            .formatted(PORT);
    List<String> scrapes =
        new CopyOnWriteArrayList<>(
            List.of(
                "{job_name: jobstats-lab, %s, file_sd_configs: [{files: ['%s']}]}"
                    .formatted(own, FILE),
                "{job_name: remote, %s, http_sd_configs: [{url: 'http://%s/targets/lab.json'}]}"
                    .formatted(own, METRICS),
                "{job_name: timers, scrape_interval: 1s, static_configs: [{targets: ['%s']}]}"
                    .formatted(METRICS)));
    try (MetricsServer server = MetricsServer.start(new PrometheusKind(scrapes, List.of()));
        Explorer explorer =
            new Explorer(LAB, SITE.configure(server.url(), Duration.ofSeconds(1)))) {
      scrapes.add(
          "{job_name: web, scrape_interval: 1s, static_configs: [{targets: ['%s']}]}"
              .formatted(explorer.url().getAuthority()));
      server.restart();
      SITE.jobstats("guard").checked();
      SITE.run("jobstats-ingest", "", "--timer", "-c", "lab", "--textfile", ingest + "/lab.prom")
          .checked();
      Prometheus prometheus = client(server);

      SharedLab.soon()
          .untilAsserted(
              () ->
                  assertThat(ask(prometheus, "{__name__=~'.+'}"))
                      .map(Series::name)
                      .containsAll(metricsOfRules()));
      SharedLab.soon()
          .until(
              () ->
                  ask(prometheus, "up{cluster='lab', instance='n1:" + PORT + "'} == 1").size()
                      == 2);
      assertThat(ask(prometheus, "jobstats_targets_node_off{cluster='lab'}"))
          .map(series -> series.label("node"))
          .containsExactly("f1");
      assertThat(ask(prometheus, "jobstats_guard_failed == 0"))
          .map(series -> series.label("step"))
          .containsExactlyInAnyOrder("read", "mail", "cancel", "record");
      assertThat(SITE.jobstats("check").out())
          .containsPattern("fault +nodes +Prometheus scrapes no exporter on n2,")
          .doesNotContain("jobstats-node on n1 is", "does not answer on");

      // Stopped, it answers no more but keeps its port.
      LAB.run("sh", "-c", "kill -STOP " + exporter.pid()).checked();
      SharedLab.soon()
          .untilAsserted(
              () ->
                  assertThat(SITE.jobstats("check").out())
                      .containsPattern("fault +nodes +Prometheus scrapes no exporter on n2,")
                      .containsPattern("fault +nodes +the exporter does not answer on n1,"));
    }
  }

  @Test
  @Order(3)
  void aPassThatBreaksDownSaysSo() {
    SITE.set("slurm.bin_dir", SITE.tree().resolve("empty"));

    assertThat(SITE.jobstats("guard").exit()).isOne();
    assertThat(SITE.tree().resolve("guard/lab.prom")).content().contains("step=\"read\",} 1.0");
  }

  @Test
  void systemdAcceptsTheUnits() throws IOException {
    Path directory = Files.createDirectory(SITE.tree().resolve("units"));
    List<String> command = new ArrayList<>(List.of("systemd-analyze", "verify"));
    for (String unit :
        List.of("jobstats-targets.service", "jobstats-targets.timer", "jobstats-metrics.service")) {
      String text = Files.readString(Checkout.root().resolve("systemd").resolve(unit));
      command.add(
          Files.writeString(
                  directory.resolve(unit), text.replace("/usr/bin/", SITE.tree() + "/bin/"))
              .toString());
    }

    Run verify = LAB.run(command.toArray(String[]::new));

    assertThat(verify.checked() + verify.err()).doesNotContain("jobstats-");
  }

  private static Set<String> metricsOfRules() throws IOException {
    Set<String> names = new TreeSet<>();
    for (Path file :
        List.of(
            AlertRulesIT.RULES, Checkout.root().resolve("systemd/jobstats-ingest.rules.yaml"))) {
      for (Setting group : YamlFile.read(file).get("groups").items()) {
        for (Setting rule : group.get("rules").items()) {
          Pattern.compile("(?<![:\"\\w])jobstats_\\w+")
              .matcher(rule.get("expr").text())
              .results()
              .forEach(name -> names.add(name.group()));
        }
      }
    }
    assertThat(names).hasSizeGreaterThan(10);
    return names;
  }

  private static Prometheus client(MetricsServer server) {
    PrometheusConfig config =
        Config.of(
                Optional.empty(),
                YamlFile.parse("prometheus: {url: '" + server.url() + "'}", "test"))
            .prometheus();
    return new Prometheus(config, config.access(), Log.SILENT);
  }

  private static List<Series> ask(Prometheus prometheus, String query) {
    return prometheus.query(query, Instant.now().getEpochSecond());
  }

  private static String targets() {
    return SITE.jobstats(
            "targets", "--dir", TARGETS.toString(), "--port", "" + PORT, "--gpu-port", "off")
        .checked();
  }

  private static void slurm(String... arguments) {
    LAB.run(Stream.concat(Stream.of("scontrol"), Stream.of(arguments)).toArray(String[]::new))
        .checked();
  }

  private static Process start(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of(SITE.bin("jobstats").toString()), Stream.of(arguments))
                    .toList())
            .redirectErrorStream(true)
            .redirectOutput(SITE.tree().resolve(arguments[0] + ".log").toFile());
    builder.environment().putAll(LAB.environment());
    PROCESSES.add(builder.start());
    return PROCESSES.getLast();
  }

  private static boolean listens(int port) {
    try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static ServerSocket silent() {
    try {
      return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
