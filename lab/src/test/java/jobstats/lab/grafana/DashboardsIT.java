package jobstats.lab.grafana;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.series.NodeMetric;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.MadeNode;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.SchemaTools;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every query of the dashboards, on a real Prometheus. */
class DashboardsIT {
  @AutoClose private static final MetricsServer PROMETHEUS = SteadyCluster.start();
  private static final Dashboard CLUSTER = Dashboard.CLUSTER.with("cluster", "made");
  private static final Dashboard JOB = Dashboard.JOB.with("cluster", "made");

  @Test
  void theClusterCountsEachJobAndEachGpuOnce() {
    assertShows(
        CLUSTER,
        """
        CPU cores | Allocated | 45
        CPU cores | Used | 9.75
        Memory | Allocated | 52000000000
        Memory | Used | 17000000000
        GPUs | Present | 10
        GPUs | Allocated | 8
        GPUs | Used | 2.55
        GPUs | Idle | 3
        Jobs with the most unused cores | 101 | 4
        Jobs with the most unused cores | 1010 | 1.5
        Jobs with the most unused cores | 103 | 1
        Jobs with the most unused cores | 107 | 6
        Jobs with the most unused cores | sXYZ | 0.75
        Jobs with the most unused GPUs | 101 | 1.8
        Jobs with the most unused GPUs | 106 | 1.4
        Jobs with the most unused GPUs | 103 | 0.75
        Jobs with the most unused GPUs | 1010 | 0.5
        Jobs with idle GPUs | 101 | 1
        Jobs with idle GPUs | 106 | 1
        Power | Processors and memory | 235
        Power | GPUs | 1220
        Exporters that are down | n3:9306 | 0
        What jobstats-node cannot serve | Why. n4:9306 no_driver | 1
        """);
  }

  @Test
  void aJobHasItsOwnNodesAndGpus() {
    String first =
        """
        CPU cores | n1:9306 used | 3
        CPU cores | n1:9306 allocated | 4
        Memory | n1:9306 used | 3000000000
        Memory | n1:9306 allocated | 8000000000
        GPU utilization | n1:9445 GPU 0 | 80
        GPU utilization | n1:9445 GPU 1 | 0
        GPU memory | n1:9445 GPU 0 used | 41000000000
        GPU memory | n1:9445 GPU 1 used | 1000000000
        GPU memory | n1:9445 GPU 0 total | 80000000000
        GPU memory | n1:9445 GPU 1 total | 80000000000
        GPU power | n1:9445 GPU 0 | 300
        GPU power | n1:9445 GPU 1 | 50
        """;
    String second =
        """
        CPU cores | n10.example.org:9306 used | 1
        CPU cores | n10.example.org:9306 allocated | 4
        Memory | n10.example.org:9306 used | 2000000000
        Memory | n10.example.org:9306 allocated | 8000000000
        GPU utilization | n10.example.org:9445 GPU 0 | 40
        GPU memory | n10.example.org:9445 GPU 0 used | 21000000000
        GPU memory | n10.example.org:9445 GPU 0 total | 80000000000
        GPU power | n10.example.org:9445 GPU 0 | 150
        """;
    Dashboard job = JOB.with("jobid", "101");

    assertShows(job, first + second);
    assertShows(job.with("host", "n1"), first);
    assertShows(job.with("host", "n10"), second);
    assertShows(JOB, "");
    assertThat(job.choices(PROMETHEUS, "host")).containsExactlyInAnyOrder("n1", "n10");
    assertThat(JOB.choices(PROMETHEUS, "cluster")).containsExactly("made", "other");
    assertThat(CLUSTER.choices(PROMETHEUS, "cluster")).containsExactly("made", "other");
  }

  @Test
  void amdCardsAndSlicesAndSluids() {
    assertShows(
        JOB.with("jobid", "106"),
        """
        GPU utilization | a1:9445 GPU 0 | 60
        GPU utilization | a1:9445 GPU 1 | 0
        GPU memory | a1:9445 GPU 0 used | 1073741824
        GPU memory | a1:9445 GPU 1 used | 1073741824
        GPU memory | a1:9445 GPU 0 total | 68719476736
        GPU memory | a1:9445 GPU 1 total | 68719476736
        GPU power | a1:9445 GPU 0 | 160
        GPU power | a1:9445 GPU 1 | 100
        """);
    assertShows(
        JOB.with("jobid", "103"),
        """
        CPU cores | n2:9306 used | 1
        CPU cores | n2:9306 allocated | 2
        Memory | n2:9306 used | 1000000000
        Memory | n2:9306 allocated | 4000000000
        GPU utilization | n2:9445 GPU 0 7 | 25
        GPU memory | n2:9445 GPU 0 7 used | 1000000000
        GPU memory | n2:9445 GPU 0 7 total | 80000000000
        GPU power | n2:9445 GPU 0 | 100
        """);
    // As the cluster's table links to a job whose number is not told.
    assertShows(
        JOB.with("jobid", "sXYZ"),
        """
        CPU cores | n7:9306 used | 0.25
        CPU cores | n7:9306 allocated | 1
        Memory | n7:9306 used | 1000000000
        Memory | n7:9306 allocated | 2000000000
        """);
  }

  @Test
  void aRequeuedJobsNumberFindsTheSluidOfEachAttempt() {
    Dashboard job = JOB.with("jobid", "107");
    String onOneNode =
        """
        CPU cores | n5:9306 used | 1
        CPU cores | n5:9306 allocated | 4
        Memory | n5:9306 used | 2000000000
        Memory | n5:9306 allocated | 5000000000
        """;

    assertThat(job.choices(PROMETHEUS, "sluid")).containsExactlyInAnyOrder("sOLD", "sNEW");
    assertThat(job.choices(PROMETHEUS, "host")).containsExactly("n5", "n6");
    assertThat(job.shown(PROMETHEUS, SteadyCluster.START + 10 * 60))
        .containsExactly(
            "CPU cores | n5:9306 used | 6",
            "CPU cores | n5:9306 allocated | 6",
            "Memory | n5:9306 used | 3000000000",
            "Memory | n5:9306 allocated | 6000000000");
    assertThat(job.shown(PROMETHEUS, SteadyCluster.START + 11 * 60)).isEmpty();
    assertShows(job, onOneNode + onOneNode.replace("n5", "n6"));
    // As OnDemand asks for it.
    assertShows(job.with("host", "n5"), onOneNode);
    assertShows(job.with("sluid", "sOLD"), "");
  }

  @Test
  void aRequeuedJobHasAGapAndNoSpike() {
    Dashboard job = JOB.with("jobid", "102");
    assertThat(job.shown(PROMETHEUS, SteadyCluster.START + 22 * 60))
        .contains("CPU cores | n1:9306 used | 8");
    assertThat(job.shown(PROMETHEUS, SteadyCluster.START + 23 * 60)).isEmpty();
    for (long second = 24 * 60; second < 26 * 60; second += 30) {
      assertThat(job.shown(PROMETHEUS, SteadyCluster.START + second))
          .filteredOn(line -> line.startsWith("CPU cores | n1:9306 used"))
          .allSatisfy(
              line ->
                  assertThat(Double.parseDouble(line.replaceFirst(".* ", ""))).isBetween(0.0, 2.0));
    }
    assertThat(job.shown(PROMETHEUS, SteadyCluster.START + 26 * 60))
        .contains("CPU cores | n1:9306 used | 2");
  }

  @Test
  void aJobsCoresAreRightFromItsSecondScrape() {
    long second = SteadyCluster.START + 12 * 60 + 30;

    assertThat(JOB.with("jobid", "107").shown(PROMETHEUS, second))
        .contains("CPU cores | n6:9306 used | 1");
    assertThat(CLUSTER.shown(PROMETHEUS, second)).contains("CPU cores | Used | 31.75");
  }

  @Test
  void onDemandsPanelsAndVariablesAreTheDashboards() throws IOException {
    String yaml = Files.readString(Dashboard.DIRECTORY.resolve("ondemand-cluster.yaml"));
    assertThat(yaml)
        .contains(
            "uid: jobstats-job\n",
            "panels: {cpu: 1, memory: 2, gpu-util: 3, gpu-memory: 4}",
            "labels: {cluster: cluster, host: host, jobid: jobid}");
    assertThat(Files.readString(Checkout.root().resolve("docs/grafana.md")))
        .contains(yaml.substring(yaml.indexOf("v2:")));
    assertThat(JOB.variables()).containsKeys("cluster", "host", "jobid");
    assertThat(JOB.panels())
        .map(
            panel ->
                JsonWriter.compact(panel.at("id"))
                    + " "
                    + Dashboard.text(panel, "title")
                    + " "
                    + Dashboard.text(panel.at("fieldConfig").at("defaults"), "unit"))
        .contains(
            "1 CPU cores none",
            "2 Memory bytes",
            "3 GPU utilization percent",
            "4 GPU memory bytes");
    assertThat(Dashboard.text(JOB.json(), "uid")).isEqualTo("jobstats-job");
    assertThat(JsonWriter.compact(CLUSTER.json())).contains("/d/jobstats-job?", "var-jobid=");
    for (Dashboard dashboard : List.of(CLUSTER, JOB)) {
      assertThat(dashboard.panels()).map(panel -> panel.at("id")).doesNotHaveDuplicates();
      assertThat(dashboard.panels())
          .allMatch(panel -> Dashboard.text(panel.at("datasource"), "uid").equals("${datasource}"));
    }
  }

  /** Its series have no cluster label, as on a Prometheus that holds one cluster. */
  @Test
  void jobstatsNodeServesWhatTheyAskFor(@TempDir Path directory) {
    try (MadeNode node = new MadeNode(directory, Map.of("SLURM_CONF", directory + "/slurm.conf"))) {
      node.write("slurm.conf", "ClusterName=made\n");
      node.write(
          "config.yaml", "slurm: {bin_dir: %s/none, conf: %<s/slurm.conf}\n".formatted(directory));
      node.write("gpus", "1 80 9000 700 0 hopper\n0 60 512 300 2 hopper\n2 0 1 100 0 old\n");
      node.write("gpustat/GPU-stand-in-0-0", "12345678 1000\n");
      node.write("gpustat/1.8", "12345678 1000\n");
      node.job(12_345_678, 1, 500_000_000);
      node.write("sys/class/powercap/intel-rapl:0/name", "package-0\n");
      node.write("sys/class/powercap/intel-rapl:0/energy_uj", "9\n");
      Map.of(
              "uevent",
              "DRIVER=amdgpu",
              "gpu_busy_percent",
              "5",
              "mem_info_vram_used",
              "1",
              "mem_info_vram_total",
              "9",
              "hwmon/hwmon0/power1_average",
              "90000000")
          .forEach((name, text) -> node.write("sys/class/drm/card0/device/" + name, text + "\n"));
      node.start("--config", directory + "/config.yaml");
      String served =
          node.awaitLines(0, "cgroup_cpus.*", "jobstats_node_problem.*")
              + node.awaitLines(
                  1,
                  "nvidia_gpu_graphics_util_percent.*GPU_I_ID=8,jobid=12345678.*",
                  "amd_gpu_power.*");

      assertThat(
              Stream.of(CLUSTER, JOB)
                  .flatMap(dashboard -> dashboard.targets().stream())
                  .flatMap(
                      target ->
                          Pattern.compile("\\b(cgroup|nvidia|amd|jobstats)_[\\w(|)]+(?=[{\"])")
                              .matcher(Dashboard.text(target, "expr"))
                              .results())
                  .map(MatchResult::group)
                  .filter(name -> !name.equals(NodeMetric.SLUID_INFO))
                  .distinct())
          .hasSizeGreaterThan(12)
          .allSatisfy(name -> assertThat(served).containsPattern("(?m)^" + name + "\\{"));

      Duration interval = Duration.ofSeconds(1);
      try (MetricsServer server =
          MetricsServer.start(
              PrometheusKind.PLAIN
                  .scraping(node.target(0), interval)
                  .scraping(node.target(1), interval))) {
        await()
            .atMost(Duration.ofMinutes(1))
            .pollInterval(interval)
            .untilAsserted(
                () ->
                    assertThat(Dashboard.CLUSTER.shown(server, Instant.now().getEpochSecond()))
                        .anyMatch(line -> line.contains("no_scontrol"))
                        .contains(
                            "CPU cores | Allocated | 2",
                            "CPU cores | Used | 0",
                            "Memory | Allocated | 4000000000",
                            "Memory | Used | 500000000",
                            "GPUs | Present | 5",
                            "GPUs | Allocated | 2",
                            "GPUs | Used | 1.1",
                            "GPUs | Idle | 0",
                            "Power | Processors and memory | 0",
                            "Power | GPUs | 1190"));
        assertThat(
                Dashboard.JOB
                    .with("jobid", "12345678")
                    .shown(server, Instant.now().getEpochSecond()))
            .map(line -> line.replaceFirst("127\\S+ ", ""))
            .contains(
                "CPU cores | allocated | 2",
                "Memory | used | 500000000",
                "GPU utilization | GPU 1 | 80",
                "GPU utilization | GPU 0 8 | 30",
                "GPU memory | GPU 1 used | 9437184000",
                "GPU power | GPU 1 | 700");
      }
    }
  }

  @Test
  void aNumberFindsWhatJobstatsNodeServesUnderASluid(@TempDir Path directory) throws IOException {
    try (MadeNode node = new MadeNode(directory, Map.of("SLURM_CONF", directory + "/slurm.conf"))) {
      node.write("slurm.conf", "ClusterName=made\n");
      node.write(
          "config.yaml", "slurm: {bin_dir: %s/none, conf: %<s/slurm.conf}\n".formatted(directory));
      node.job(4710, 1, 500_000_000);
      node.job(4711, 1, 300_000_000);
      String named = "cgroup/system.slice/slurmstepd.scope/s2H5MAPH5RQM00";
      Files.move(directory.resolve(named).resolveSibling("job_4711"), directory.resolve(named));
      node.write(named + "/step_batch/slurm/cgroup.procs", "90\n");
      node.write("proc/90/cmdline", "slurmstepd: [4711.batch]\0");
      node.start("--config", directory + "/config.yaml");
      Duration interval = Duration.ofSeconds(1);

      try (MetricsServer server =
          MetricsServer.start(PrometheusKind.PLAIN.scraping(node.target(0), interval))) {
        Dashboard job = Dashboard.JOB.with("jobid", "4711");
        await()
            .atMost(Duration.ofMinutes(1))
            .pollInterval(interval)
            .untilAsserted(
                () ->
                    assertThat(job.shown(server, Instant.now().getEpochSecond()))
                        .map(line -> line.replaceFirst("127\\S+ ", ""))
                        .containsExactly(
                            "CPU cores | used | 0",
                            "CPU cores | allocated | 2",
                            "Memory | used | 300000000",
                            "Memory | allocated | 4000000000"));
      }
    }
  }

  /** Grafana publishes its schema as TypeScript's types, which refuse an unknown key or word. */
  @Test
  @Tag("full")
  void theJsonFitsGrafanasSchema(@TempDir Path directory) throws IOException {
    Files.createSymbolicLink(directory.resolve("node_modules"), SchemaTools.modules());
    StringBuilder source =
        new StringBuilder(
            """
            import type {Dashboard} from '@grafana/schema/dist/esm/raw/dashboard/x/Dashboard_types.gen';
            import type {Options as table} from '@grafana/schema/dist/esm/raw/composable/table/panelcfg/x/TablePanelCfg_types.gen';
            import type {Options as timeseries} from '@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen';
            type Plain<T> = T extends string ? `${T}` : T extends object ? {[K in keyof T]: Plain<T[K]>} : T;
            // @ts-expect-error
            ({schemaVersion: 39, panels: [{type: 'table', colour: 1}]}) satisfies Plain<Dashboard>;
            """);
    for (Dashboard dashboard : List.of(CLUSTER, JOB)) {
      source.append(
          "(%s) satisfies Plain<Dashboard>;\n".formatted(JsonWriter.indented(dashboard.json())));
      for (Json panel : dashboard.panels()) {
        source.append(
            "(%s) satisfies Partial<Plain<%s>>;\n"
                .formatted(
                    JsonWriter.compact(new Json.Obj(panel.at("options").members())),
                    Dashboard.text(panel, "type")));
      }
    }
    Path file = Files.writeString(directory.resolve("dashboards.ts"), source);

    Run check =
        SchemaTools.run(
            "tsc",
            "--noEmit",
            "--strict",
            "--skipLibCheck",
            "--module",
            "preserve",
            "--lib",
            "es2022",
            file.toString());

    assertThat(check.out() + check.err()).isEmpty();
    assertThat(check.exit()).isZero();
  }

  private static void assertShows(Dashboard dashboard, String lines) {
    assertThat(dashboard.shown(PROMETHEUS, SteadyCluster.END))
        .containsExactlyInAnyOrderElementsOf(lines.lines().toList());
  }
}
