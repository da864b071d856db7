package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.core.series.NodeMetric;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MadeNode;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The native jobstats-node on made cgroups and a stand-in driver, beside the real Slurm. */
@Execution(ExecutionMode.CONCURRENT)
class NodeExporterIT {
  @AutoClose private static final Lab LAB = Lab.start();

  private final Path directory = Files.createTempDirectory(LAB.directory(), "node");
  @AutoClose private final MadeNode node = new MadeNode(directory, LAB.environment());

  NodeExporterIT() throws IOException {}

  @Test
  void servesPrincetonsSeriesOfCardsAndSlicesByThePrologsFiles() {
    node.write("gpus", "1 80 9000 700 0 hopper\n0 60 512 300 2 hopper\n2 10 1 100 0 old\n");
    node.write("gpustat/GPU-stand-in-0-0", "900001 1000\n");
    node.write("gpustat/1.8", "900002\n");
    node.job(900_001, 1, 1);
    node.start();

    String page =
        node.awaitLines(
            1,
            "nvidia_gpu_duty_cycle\\{ordinal=0,minor_number=1,uuid=GPU-stand-in-0-0,name=NVIDIA"
                + " H100 80GB HBM3,GPU_I_ID=,jobid=900001,userid=1000,} 80.0",
            "nvidia_gpu_memory_used_bytes.*minor_number=1,.* 9.437184E9",
            "nvidia_gpu_sm_util_percent.*minor_number=1,.* 0.4",
            "nvidia_gpu_temperature_celsius.*minor_number=1,.*jobid=900001,.* 61.0",
            "nvidia_gpu_clock_event_reason.*minor_number=1,.*reason=swpowercap,} 4.0",
            "nvidia_gpu_graphics_util_percent.*minor_number=0,.*GPU_I_ID=8,jobid=900002,userid=,}"
                + " 0.3",
            "nvidia_gpu_power_usage_milliwatts.*GPU_I_ID=7,jobid=,.* 300000.0",
            "nvidia_gpu_clock_event_reason.*minor_number=2,.*reason=none,} 0.0",
            "jobstats_gpu_energy_joules_total.*minor_number=1,.* 5.0000\\d*E9",
            "nvidia_gpu_num_devices 3.0");

    assertThat(page)
        .doesNotContain("cgroup_", "jobstats_job", "fp64", "fanspeed")
        .doesNotContainPattern("duty_cycle.*minor_number=0|sm_util.*minor_number=2");
    assertThat(
            node.awaitLines(
                0, "jobstats_job_gpu_throttled_seconds\\{jobid=900001,.*gpu=1,} [1-9].*"))
        .doesNotContain("nvidia_");
  }

  @Test
  void clientsThatStallAreDropped() throws IOException {
    node.job(900_009, 1, 1);
    node.start();
    node.awaitLines(0, "cgroup_cpus.*");
    URI address = URI.create("http://" + node.target(0));

    try (Socket stalled = new Socket(address.getHost(), address.getPort())) {
      stalled.setSoTimeout(60_000);
      stalled
          .getOutputStream()
          .write("GET /metrics HTTP/1.1\r\n".getBytes(StandardCharsets.US_ASCII));

      assertThat(stalled.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void clientsThatLeaveHalfwayKeepNoScrapeOut() throws IOException {
    node.job(900_019, 1, 1);
    node.start();
    node.awaitLines(0, "cgroup_cpus.*");
    URI address = URI.create("http://" + node.target(0));

    for (int i = 0; i < 400; i++) {
      try (Socket client = new Socket(address.getHost(), address.getPort())) {
        client
            .getOutputStream()
            .write("GET /metrics HTTP/1.1\r\nHost: n".getBytes(StandardCharsets.US_ASCII));
      }
    }

    assertThat(node.scrape(0)).contains("cgroup_cpus{jobid=\"900019\"");
  }

  @Test
  void clientsThatStallKeepNoScrapeOut() throws IOException {
    node.job(900_010, 1, 1);
    node.under(AddressLimitIT.TWO_GIGABYTES).start();
    node.awaitLines(0, "cgroup_cpus.*");
    URI address = URI.create("http://" + node.target(0));
    List<Socket> stalled = new ArrayList<>();
    try {
      // More than it has threads.
      for (int i = 0; i < 300; i++) {
        stalled.add(new Socket(address.getHost(), address.getPort()));
        stalled.getLast().getOutputStream().write("GET /met".getBytes(StandardCharsets.US_ASCII));
      }

      assertThat(node.scrape(0)).contains("cgroup_cpus{jobid=\"900010\"");

      // It did not wait for them to be dropped: the newest hundred are still connected.
      for (Socket client : stalled.subList(200, 300)) {
        client.setSoTimeout(1);
        assertThatThrownBy(client.getInputStream()::read)
            .isInstanceOf(SocketTimeoutException.class);
      }
    } finally {
      for (Socket client : stalled) {
        client.close();
      }
    }
  }

  @Test
  void underPrivateDataOnlyThisHostTheControllersAndAllowedHostsReadTheJobs() {
    node.job(900_011, 1, 1);
    node.start().awaitLines(0, "cgroup_cpus.*");
    String backupController = "127.0.0.2";

    SharedLab.soon().until(() -> askFrom(backupController, 0).contains("900011"));
    assertThat(askFrom("127.0.1.9", 0))
        .startsWith("HTTP/1.1 403")
        .contains("--allow")
        .doesNotContain("900011");
    assertThat(askFrom("127.0.1.9", 1)).startsWith("HTTP/1.1 403");

    node.close();
    node.start("--allow", "127.0.1.8/30", "--allow", "127.0.2.1,::2");
    SharedLab.soon().until(() -> askFrom("127.0.1.9", 0).contains("900011"));
    assertThat(askFrom("127.0.2.1", 0)).contains("900011");
    assertThat(askFrom("127.0.1.12", 0)).startsWith("HTTP/1.1 403");

    node.close();
    node.write("password", "secret\n");
    node.start("--password-file", directory + "/password");
    SharedLab.soon().until(() -> askFrom("127.0.1.12", 0, "-u", "a:secret").contains("900011"));
    assertThat(askFrom(backupController, 0)).startsWith("HTTP/1.1 401");
  }

  @Test
  void aUserOfTheNodeReadsNoMoreThanSlurmShows() {
    node.write(
        "config.yaml", "slurm: {bin_dir: %s/none, conf: %<s/slurm.conf}\n".formatted(directory));
    node.write("slurm.conf", "SlurmctldHost=head(127.0.0.2)\n");
    node.start("--config", directory + "/config.yaml", "--allow-user", "nemo,54322");
    node.awaitLines(0, "jobstats_node_jobs 0.0");
    node.program(7, "secret", 3);
    node.job(900_027, 3, 1);
    node.tasks(900_027, LongStream.of(7));
    node.program(7, "secret", 9);
    node.job(900_027, 9, 1);
    node.awaitLines(0, "jobstats_job_program_cpu_seconds.*secret.*");

    assertThat(askAs(54_322, "127.0.0.1")).contains("secret").doesNotContain("withheld");
    SharedLab.soon().until(() -> askFrom("127.0.0.2", 0).contains("secret"));
    assertThat(
            List.of(
                askAs(54_321, "127.0.0.1"), askAs(54_321, "127.0.0.2"), askFrom("127.0.1.9", 0)))
        .allSatisfy(
            page ->
                assertThat(page).contains("900027", "programs_withheld").doesNotContain("secret"));

    node.write("slurm.conf", "SlurmctldHost=head(127.0.0.2)\nPrivateData=jobs\n");
    SharedLab.soon().until(() -> askAs(54_321, "127.0.0.1").startsWith("HTTP/1.1 403"));
    assertThat(askAs(54_321, "127.0.0.2")).startsWith("HTTP/1.1 403").contains("--allow-user");
    assertThat(askAs(54_322, "127.0.0.1")).contains("secret");
    assertThat(askAs(1, "127.0.0.1")).as("a system account").contains("secret");
  }

  private String askAs(int uid, String address) {
    return LAB.run(
            "setpriv",
            "--reuid=" + uid,
            "curl",
            "-qsi",
            "-m",
            "30",
            "--interface",
            address,
            "http://" + node.target(0) + "/metrics")
        .checked();
  }

  @Test
  void withoutSlurmsCommandsItSaysSoAndSlurmConfDecidesWhoMayRead() {
    node.write(
        "config.yaml", "slurm: {bin_dir: %s/none, conf: %<s/slurm.conf}\n".formatted(directory));
    node.write("gpus", "0 80 9000 300 0 hopper\n");
    node.job(900_012, 1, 1);
    node.start("--config", directory + "/config.yaml");

    node.awaitLines(
        0,
        "jobstats_node_problem\\{reason=no_scontrol,detail=.*none/scontrol.*} 1.0",
        "jobstats_node_problem\\{reason=no_device_list,.*} 1.0",
        "jobstats_node_collector_up\\{collector=slurm,} 0.0",
        "cgroup_cpus.*900012.*");
    node.awaitLines(1, "nvidia_gpu_duty_cycle.*jobid=,.* 80.0");
    assertThat(askFrom("127.0.1.9", 0)).contains("no_scontrol").doesNotContain("900012");

    node.write("slurm.conf", "ClusterName=made\n");
    SharedLab.soon().until(() -> askFrom("127.0.1.9", 0).contains("900012"));

    node.write("private.conf", "privatedata = usage,JOBS # hidden\n");
    node.write("slurm.conf", "Include private.conf\n");
    SharedLab.soon().until(() -> askFrom("127.0.1.9", 0).startsWith("HTTP/1.1 403"));
  }

  @Test
  void saysThatTheDriverAndTheJobsCgroupsAreMissing() {
    node.start()
        .awaitLines(
            0,
            "jobstats_node_problem\\{reason=no_driver,detail=Slurm has GPUs here.*} 1.0",
            "jobstats_node_collector_up\\{collector=nvidia,} 0.0",
            "jobstats_node_problem\\{reason=no_job_cgroups,detail=.*proctrack/cgroup.*} 1.0",
            "jobstats_node_collector_up\\{collector=cgroup,} 0.0");

    node.write("gpus", "0 0 0 0 0 hopper\n1 0 0 0 0 hopper\n2 0 0 0 0 hopper\n3 0 0 0 0 hopper\n");
    node.job(900_013, 1, 1);

    assertThat(node.awaitLines(0, "jobstats_node_collector_up\\{collector=nvidia,} 1.0"))
        .doesNotContain("jobstats_node_problem");
  }

  @Test
  void withFewFileDescriptorsItServesEveryJobAndSaysSo() {
    IntStream.range(0, 100).forEach(job -> node.job(910_000 + job, 1, 1));
    node.under(List.of("/usr/bin/prlimit", "--nofile=128")).start();

    assertThat(
            node.awaitLines(
                    0,
                    "jobstats_node_problem\\{reason=few_file_descriptors,.* 128 .*",
                    "cgroup_cpus.*")
                .lines()
                .filter(line -> line.matches("cgroup_(cpu_total_seconds|memory_rss_bytes).* 1.0")))
        .hasSize(200);
  }

  @Test
  void aCardsFaultsGoToTheJobThatHasItAndAnOldDriverLosesNothing() {
    String cards = "0 80 9 90 0 hopper %s\n1 60 9 90 2 hopper %s\n2 10 9 90 0 old %s\n";
    node.write("gpus", cards.formatted("ecc=5 rows=2 xid=13", "", ""));
    Map.of("GPU-stand-in-0-0", 900_021, "1.7", 900_022, "1.8", 900_023, "GPU-stand-in-2-0", 900_024)
        .forEach(
            (gpu, job) -> {
              node.write("gpustat/" + gpu, job + "\n");
              node.job(job, 1, 1);
            });
    node.start()
        .awaitLines(
            0,
            IntStream.rangeClosed(900_021, 900_024)
                .mapToObj(job -> "jobstats_job_gpu_busy_seconds.jobid=" + job + ",.*")
                .toArray(String[]::new));
    node.write(
        "gpus",
        cards.formatted("ecc=7 rows=3 xid=13 xid=48 xid=48", "xid=31@2 xid=79", "ecc=1 xid=43"));
    assertThat(
            node.awaitLines(
                0,
                "jobstats_job_gpu_xid_events.jobid=900021,.*gpu=0,xid=48,} 2.0",
                "jobstats_job_gpu_ecc_errors.jobid=900021,.* 2.0",
                "jobstats_job_gpu_remapped_rows.jobid=900021,.* 1.0",
                "jobstats_job_gpu_xid_events.jobid=900022,.*gpu=1.7,xid=79,} 1.0",
                "jobstats_job_gpu_xid_events.jobid=900023,.*gpu=1.8,xid=79,} 1.0",
                "jobstats_job_gpu_xid_events.jobid=900023,.*gpu=1.8,xid=31,} 1.0"))
        .doesNotContainPattern("xid=13|jobid=900022.*xid=31|(xid_events|ecc_errors).jobid=900024");
    assertThat(
            node.awaitLines(
                1,
                "jobstats_gpu_xid_events_total.*minor_number=1,.*xid=31,} 1.0",
                "jobstats_gpu_remapped_rows.*minor_number=0,.*cause=uncorrectable,} 3.0",
                "jobstats_gpu_row_remap_pending.*minor_number=0,.* 1.0",
                "jobstats_gpu_row_remap_failed.*minor_number=0,.* 0.0",
                "nvidia_gpu_ecc_errors.*minor_number=0,.*error=uncorrected,counter=volatile,} 7.0",
                "nvidia_gpu_duty_cycle.*minor_number=2,.* 10.0"))
        .doesNotContain("last_error");
  }

  @Test
  void aJobsProgramsAndTrafficOutlastItAndAFileThatHangsCostsOnlyItsOwnSeries() {
    node.traffic(0);
    node.start().awaitLines(0, "jobstats_node_read_bytes_total.channel=disk,} 0.0");
    node.program(7, "a\"b) \\", 3);
    node.job(900_025, 3, 1);
    node.tasks(900_025, LongStream.of(7));
    node.program(7, "a\"b) \\", 9);
    node.job(900_025, 9, 1);
    node.awaitLines(0, "jobstats_job_program_cpu_seconds.* 9.0", "jobstats_job_alone_seconds.*");
    node.traffic(5_120_000);
    node.end(900_025);
    node.awaitLines(
        0,
        "jobstats_job_ended.* 1.0",
        "jobstats_job_program_cpu_seconds.*" + Pattern.quote("program=a\\b) \\\\,} 9.0"),
        "jobstats_job_written_bytes.*channel=disk,} 5120000.0",
        "jobstats_job_read_bytes.*channel=ethernet,} 5120000.0");
    // Opening a pipe that nobody writes to never returns.
    LAB.run("mkdir", directory + "/gpfs").checked();
    LAB.run("mkfifo", directory + "/gpfs/hung").checked();
    node.job(900_026, 1, 1);
    assertThat(
            node.awaitLines(
                0,
                "jobstats_node_collector_up.collector=traffic,} 0.0",
                "cgroup_cpus.jobid=900026.*",
                "jobstats_node_jobs 1.0"))
        .doesNotContain(NodeMetric.NODE_READ);
  }

  @Test
  void videoCountsAsLoad() {
    node.write(
        "gpus",
        "0 0 1 90 0 hopper encoder=70\n1 10 1 90 0 old decoder=40\n2 0 1 90 1 hopper decoder=50\n");

    node.start()
        .awaitLines(
            1,
            "nvidia_gpu_duty_cycle.*minor_number=0,.* 70.0",
            "nvidia_gpu_duty_cycle.*minor_number=1,.* 40.0",
            "nvidia_gpu_graphics_util_percent.*minor_number=2,.*GPU_I_ID=7,.* 0.5");
  }

  /** The whole answer to a client at another address of the loopback network. */
  private String askFrom(String address, int port, String... more) {
    List<String> curl = new ArrayList<>(List.of("curl", "-si", "-m", "30", "--interface", address));
    curl.addAll(List.of(more));
    curl.add("http://" + node.target(port) + "/metrics");
    return LAB.run(curl, LAB.environment(), "").out();
  }

  @Test
  void aLostOrHangingDriverCostsOnlyItsOwnSeries() {
    node.write("gpus", "0 80 9000 300 0 hopper\n1 50 9000 300 0 hopper\n");
    node.job(900_003, 1, 1);
    node.start();
    node.awaitLines(1, "nvidia_gpu_duty_cycle.* 80.0");

    node.write("gpus", "0 80 9000 300 0 lost\n1 50 9000 300 0 hopper\n");
    assertThat(node.awaitLines(1, "nvidia_gpu_last_error.* 15.0", "nvidia_gpu_duty_cycle.* 50.0"))
        .doesNotContainPattern("duty_cycle.*minor_number=0");
    node.write("gpus", "0 80 9000 300 0 hung\n");
    node.awaitLines(
        0, "jobstats_node_collector_up\\{collector=nvidia,} 0.0", "cgroup_cpu_total_seconds.* 1.0");
    node.write("gpus", "0 70 9000 300 0 hopper\n");
    node.awaitLines(1, "nvidia_gpu_duty_cycle.* 70.0");
  }

  @Test
  void readsAmdsCardsAndUndoesRaplsWrapAround() {
    String card = "sys/class/drm/card10/device/";
    Map.of(
            "uevent",
            "DRIVER=amdgpu",
            "gpu_busy_percent",
            "42",
            "mem_info_vram_used",
            "2097152",
            "hwmon/hwmon3/power1_input",
            "150000000")
        .forEach((name, text) -> node.write(card + name, text + "\n"));
    Map.of(":0", "package-0", ":0:0", "core", "-mmio:0", "package-0")
        .forEach(
            (zone, name) -> {
              node.write("sys/class/powercap/intel-rapl" + zone + "/name", name + "\n");
              node.write(
                  "sys/class/powercap/intel-rapl" + zone + "/max_energy_range_uj", "100000000\n");
              node.write("sys/class/powercap/intel-rapl" + zone + "/energy_uj", "90000000\n");
            });
    node.start("--listen", "off");
    node.awaitLines(
        1,
        "amd_gpu_gfx_activity\\{gpu_id=0,.* 42.0",
        "amd_gpu_used_vram.* 2.0",
        "amd_gpu_power_usage.* 150.0",
        "jobstats_rapl.* 90.0");

    node.write("sys/class/powercap/intel-rapl:0/energy_uj", "5000000\n");

    assertThat(node.awaitLines(1, "jobstats_rapl_joules_total\\{rapl_zone=package,index=0,} 105.0"))
        .containsOnlyOnce("rapl_zone");
    assertThatThrownBy(() -> node.scrape(0)).hasMessageContaining("refused");
  }

  @Test
  void asksForThePasswordOverTls() {
    node.write("password", "sécret\n");
    LAB.run(
            "sh",
            "-c",
            "cd "
                + directory
                + " && openssl req -x509 -nodes -days 2 -newkey rsa:2048 -subj /CN=node -addext"
                + " subjectAltName=IP:127.0.0.1 -keyout key -out cert")
        .checked();
    node.start(
        "--tls-cert",
        directory + "/cert",
        "--tls-key",
        directory + "/key",
        "--password-file",
        directory + "/password");
    Function<String, String> ask =
        login -> {
          node.write("login", "user = \"" + login + "\"\n");
          return LAB.run(
                  "curl",
                  "-si",
                  "-K",
                  directory + "/login",
                  "--cacert",
                  directory + "/cert",
                  "https://" + node.target(0) + "/metrics")
              .out();
        };

    SharedLab.soon().until(() -> ask.apply("anyone:sécret").contains(NodeMetric.NODE_TIME));
    assertThat(ask.apply("anyone:wrong"))
        .startsWith("HTTP/1.1 401")
        .doesNotContain(NodeMetric.NODE_TIME);
  }

  @Test
  void aShortJobGetsItsOwnGpuFromSlurmAndASummaryFromItsFinalValues() {
    node.write(
        "gpus",
        IntStream.range(0, 4)
            .mapToObj(gpu -> (3 - gpu) + " " + (20 + 20 * gpu) + " 1024 300 0 hopper\n")
            .collect(Collectors.joining()));
    node.start();
    String scrape =
        "{job_name: node, scrape_interval: 5s, static_configs: [{targets: ['%s', '%s'], labels: {cluster: lab}}]}"
            .formatted(node.target(0), node.target(1));
    try (MetricsServer prometheus =
        MetricsServer.start(new PrometheusKind(List.of(scrape), List.of()))) {
      Site site =
          LAB.install("exact")
              .configure(prometheus.url(), Duration.ofSeconds(30))
              .set("prometheus.node_names", "{127.0.0.1: n1}")
              .asEpilog();
      long other = LAB.submit("sleep 300", "-w", "n1", "--gres=gpu:1");
      LAB.awaitStart(other);
      Path stop = directory.resolve("stop");
      long id =
          LAB.submit(
              "until [[ -e " + stop + " ]]; do sleep 0.1; done",
              "-w",
              "n1",
              "-c2",
              "--mem=4G",
              "--gres=gpu:1",
              "--job-name=x UserId=root(0) Nodes=n1 CPU_IDs=0 Mem=1 GRES=gpu:1(IDX:0)"
                  + " MinCPUsNode=1");
      LAB.awaitStart(id);
      node.job(id, 1, 3_000_000_000L);
      node.awaitLines(
          0, "jobstats_job_gpu_busy_seconds\\{jobid=" + id + ",.*gpu=1,} ([6-9]|\\d\\d)\\..*");
      node.job(id, 7.5, 1000);
      node.pressure(id, "io", 3);
      node.awaitLines(0, "jobstats_job_cpu_seconds.* 7.5", "jobstats_job_io_wait_seconds.* 3.0");
      node.write("stop", "");
      LAB.awaitEnd(id);
      node.end(id);

      assertThat(Comments.figures(Comments.unpack(LAB.awaitComments(id).getLast().comment())))
          .containsAllEntriesOf(
              Map.of(
                  "nodes/n1/total_time",
                  7.5,
                  "nodes/n1/used_memory",
                  3e9,
                  "nodes/n1/gpu_utilization/1",
                  60.0,
                  "why/sm",
                  30.0,
                  "why/tensor",
                  15.0))
          .doesNotContainKeys("incomplete", "seen_time/0");
      assertThat(site.jobstats(Long.toString(id)).checked())
          .containsPattern("SM activity: 30%")
          .containsPattern("I/O pressure: \\d+%");
      LAB.run("scancel", Long.toString(other)).checked();
    }
  }
}
