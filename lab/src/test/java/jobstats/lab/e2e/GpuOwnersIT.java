package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MadeNode;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLockTarget;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whose GPU it is, for real jobs on the real slurmd. The cgroups are made, and the driver is the
 * stand-in. Slurm's 0 to 3 are the cards 1, 2, 3 and 5 on n1, and 3, 4, 0 and 2 on n2.
 */
@Execution(ExecutionMode.CONCURRENT)
@ResourceLock(value = "the lab of GpuOwnersIT", target = ResourceLockTarget.CHILDREN)
class GpuOwnersIT {
  @AutoClose
  private static final Lab LAB =
      Lab.start(
          Map.of(
              "LAB_N1_GRES_CONF",
              "AutoDetect=nvml\n"
                  + "NodeName=n2 AutoDetect=off\n"
                  + "NodeName=n1 AutoDetect=off Name=gpu File=DEV/nvidia[1-3,5]"),
          List.of());

  private final Path directory = Files.createTempDirectory(LAB.directory(), "node");
  @AutoClose private final MadeNode node = new MadeNode(directory, LAB.environment());

  GpuOwnersIT() throws IOException {}

  @AfterEach
  void endTheJobs() {
    LAB.run("scancel", "--partition=main").checked();
    SharedLab.soon().until(() -> LAB.run("squeue", "-h").checked().isEmpty());
  }

  @Test
  void jobsGetTheirOwnCardsFiguresAndTheGuardCancelsOnlyTheIdleOne() throws IOException {
    // In PCI order. Card 1 is not Slurm's, and idle like that of the idle job.
    node.write(
        "gpus",
        "2 35 200 90 0 hopper\n4 0 400 90 0 hopper\n1 0 100 90 0 hopper\n"
            + "0 0 500 90 0 hopper encoder=60\n3 90 300 90 0 hopper pid=31\n");
    node.start("--node-name", "n2");
    String scrape =
        "{job_name: node, scrape_interval: 2s, static_configs: [{targets: ['%s', '%s'], labels: {cluster: lab}}]}"
            .formatted(node.target(0), node.target(1));
    try (MetricsServer prometheus =
        MetricsServer.start(new PrometheusKind(List.of(scrape), List.of()))) {
      Site site =
          LAB.install("untidy")
              .configure(prometheus.url(), Duration.ofSeconds(4))
              .set("prometheus.node_names", "{127.0.0.1: n2}")
              .set("guard.state_dir", directory.resolve("guard"))
              .set("guard.policies", "[{name: idle, warn_after: 10s, cancel_after: 15s}]")
              .asEpilog();
      Mailbox mailbox = Mailbox.of(site);
      long busy = start("n2", "--gres=gpu:a100:1");
      node.process(31, busy);
      long idle = start("n2", "--gres=gpu:a100:1");
      long video = start("n2", "--gres=gpu:v100:2");

      SharedLab.soon()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofSeconds(2))
          .until(() -> site.jobstats("guard").exit() == 0 && LAB.rows(idle).getLast().ended());
      node.end(idle);

      assertThat(LAB.run("squeue", "-h", "-t", "R", "-o", "%A").checked().lines())
          .containsExactlyInAnyOrder("" + busy, "" + video);
      assertThat(mailbox.mails()).isNotEmpty().allMatch(mail -> mail.contains("ob " + idle + " "));
      for (long job : List.of(busy, video)) {
        LAB.run("scancel", "" + job).checked();
        LAB.awaitEnd(job);
        node.end(job);
      }
      assertThat(storedLoads(busy)).isEqualTo(Map.of("3", 90.0));
      assertThat(storedLoads(idle)).isEqualTo(Map.of("4", 0.0));
      assertThat(storedLoads(video)).isEqualTo(Map.of("0", 60.0, "2", 35.0));
    }
  }

  @Test
  void aProcessOnAnotherCardLeavesBothWithoutAnOwner() {
    cards(Map.of(1, "pid=41", 5, "pid=43"));
    long stray = start("n1", "--gres=gpu:1");
    long other = start("n1", "--gres=gpu:1");
    long third = start("n1", "--gres=gpu:2");
    node.write("proc/43/cgroup", "0::/system.slice/docker-1.scope\n");
    node.start();
    awaitOwners(Map.of(1, stray, 2, other, 3, third, 5, third));

    node.process(42, stray);
    cards(Map.of(2, "pid=42", 5, "pid=43"));

    awaitOwners(Map.of(3, third, 5, third));
    node.awaitLines(
        0,
        "jobstats_job_other_gpu_load\\{jobid=" + stray + ",gpu=2,} 0.2",
        "jobstats_node_problem\\{reason=gpu_owner_unclear,detail=GPU 1, 2 has no owner.*");

    cards(Map.of());
    awaitOwners(Map.of(2, other, 3, third, 5, third));
  }

  /** Of n1's GPUs, which have no type, sinfo tells only how many are in use. */
  @ParameterizedTest
  @CsvSource({"n2, 2, 3 4, 0", "n1, 4, 1 2 3 5, 0", "n1, 2, 1 2, 1"})
  void aJobOnManyNodesIsAskedForOnceAndLoadsTheNodeTableOnlyIfItMust(
      String on, int gpus, String minors, int loads) {
    cards(Map.of());
    long job = LAB.submit("sleep 600", "-N2", "--gres=gpu:" + gpus);
    Map<Integer, Long> own =
        Stream.of(minors.split(" ", -1)).collect(Collectors.toMap(Integer::valueOf, _ -> job));
    LAB.awaitStart(job);
    long tables = calls("REQUEST_NODE_INFO");
    node.step(job, 0);
    node.start("--node-name", on);
    awaitOwners(own);
    long asked = calls("REQUEST_JOB_INFO_SINGLE");

    for (int step = 1; step < 3; step++) {
      node.end(job);
      awaitOwners(Map.of());
      node.step(job, step);
      awaitOwners(own);
    }

    assertThat(calls("REQUEST_NODE_INFO")).isEqualTo(tables + loads).isPositive();
    assertThat(calls("REQUEST_JOB_INFO_SINGLE")).isEqualTo(asked).isPositive();
  }

  @Test
  void aRequeuedJobHasItsNewCard() {
    cards(Map.of());
    long job = start("n1", "--gres=gpu:1", "--requeue");
    node.start();
    awaitOwners(Map.of(1, job));

    LAB.run("scontrol", "requeuehold", "" + job).checked();
    node.end(job);
    awaitOwners(Map.of());
    long successor = start("n1", "--gres=gpu:1");
    LAB.run("scontrol", "release", "" + job).checked();
    LAB.run("scontrol", "update", "jobid=" + job, "starttime=now").checked();
    LAB.awaitRows(job, "starts again", rows -> rows.size() == 2 && rows.getLast().start() > 0);
    node.job(job, 1, 1);

    awaitOwners(Map.of(1, successor, 2, job));
  }

  @Test
  void whatAJobDidWhileTheControllerWasAwayCountsThoughItHasEnded() {
    cards(Map.of());
    long first = start("n1", "--gres=gpu:1");
    node.start();
    awaitOwners(Map.of(1, first));
    long job = LAB.submit("sleep 600", "-w", "n1", "--gres=gpu:1");
    LAB.awaitStart(job);
    LAB.stop(Daemon.SLURMCTLD);
    node.job(job, 1, 1);
    node.awaitLines(
        0, "jobstats_job_watched_seconds\\{jobid=" + job + ",since=\\d+,} ([5-9]|\\d\\d)\\..*");
    node.end(job);

    LAB.start(Daemon.SLURMCTLD);

    assertThat(
            node.awaitLines(
                    0,
                    "jobstats_job_watched_seconds\\{jobid="
                        + job
                        + ",.*gpu=2,} ([3-9]|\\d\\d)\\..*",
                    "jobstats_job_ended\\{jobid=" + job + ",.*gpu=2,} 1.0")
                .lines()
                .filter(
                    line -> line.startsWith("jobstats_job_gpu_busy_seconds{jobid=" + job + ",")))
        .hasSize(1);
  }

  @Test
  void aPrologsNumberIsAPlaceInSlurmsList() {
    cards(Map.of());
    node.job(900_001, 1, 1);
    // As Princeton's prolog writes them for CUDA_VISIBLE_DEVICES=0.
    node.write("gpustat/0", "900001 1000\n");
    node.write("gpustat/GPU-stand-in-0-0", "900001 1000\n");
    node.start();

    awaitOwners(Map.of(1, 900_001L));
  }

  @Test
  void amdsPartitionsShiftNoCardAndGetNoWholeCardsFigures() {
    // The first card is cut in two. Its second half is a platform device, with renderD129.
    Map.of(0, "DPX", 2, "SPX")
        .forEach(
            (number, partitioning) -> {
              String card = "sys/class/drm/card" + number + "/device/";
              node.write(
                  card + "uevent", "DRIVER=amdgpu\nPCI_SLOT_NAME=0000:0" + number + ":00.0\n");
              node.write(card + "current_compute_partition", partitioning + "\n");
              node.write(card + "drm/renderD" + (128 + number) + "/dev", "");
              node.write(card + "gpu_busy_percent", "4" + number + "\n");
            });
    node.write("sys/class/drm/card1/device/uevent", "DRIVER=amdgpu_xcp\n");
    IntStream.range(0, 4).forEach(index -> node.write("etc/renderD" + (128 + index), ""));
    node.write("etc/slurm.conf", "Include " + LAB.variable("SLURM_CONF") + "\n");
    node.write("etc/gres.conf", "Name=gpu File=" + directory + "/etc/renderD[128-131]\n");
    node.write("config.yaml", "slurm: {conf: %s/etc/slurm.conf}\n".formatted(directory));
    LAB.run(
            "sh",
            "-c",
            "for f in %s/etc/renderD*; do ln -sf /dev/null $f; done".formatted(directory))
        .checked();
    start("n1", "--gres=gpu:2");
    long whole = start("n1", "--gres=gpu:1");

    node.start("--config", directory + "/config.yaml");

    node.awaitLines(
        1,
        "amd_gpu_gfx_activity\\{gpu_id=0,.*job_id=,} 40.0",
        "amd_gpu_gfx_activity\\{gpu_id=1,.*job_id=" + whole + ",} 42.0");
    node.awaitLines(0, "jobstats_node_problem.*gpu_owner_unclear.*renderD128, dri/renderD129.*");
  }

  @Test
  void aConfiglessNodeGetsItsOwnersOnceSlurmdHasWrittenItsFiles() throws IOException {
    cards(Map.of());
    long job = start("n1", "--gres=gpu:1");
    node.write("config.yaml", "slurm: {conf: %s/conf/slurm.conf}\n".formatted(directory));
    node.start("--config", directory + "/config.yaml");
    node.awaitLines(
        0, "jobstats_job_watched_seconds\\{jobid=" + job + ",since=\\d+,} ([5-9]|\\d\\d)\\..*");
    assertThat(node.owners()).isEmpty();

    Files.createSymbolicLink(directory.resolve("conf"), LAB.directory().resolve("etc"));

    awaitOwners(Map.of(1, job));
  }

  @Test
  void aListThatChangesUnderSlurmdIsNotUsedUntilItRestarts() throws IOException {
    cards(Map.of());
    long job = start("n1", "--gres=gpu:1");
    Path gres = LAB.directory().resolve("etc/gres.conf");
    String usual = Files.readString(gres);
    String slurmdLog = "log/slurmd-n1.log";
    node.start();
    awaitOwners(Map.of(1, job));
    try {
      Files.writeString(gres.resolveSibling("more.conf"), usual.replace("[1-3,5]", "[2-5]"));
      Files.writeString(gres, "Include more.conf\n");

      awaitOwners(Map.of());
      node.awaitLines(0, "jobstats_node_problem\\{reason=no_device_list,.*Restart slurmd.*");
      assertThat(LAB.directory().resolve(slurmdLog)).content().doesNotContain("Gres Name=");

      restartSlurmd();
      awaitOwners(Map.of(2, job));
    } finally {
      Files.writeString(gres, usual);
      restartSlurmd();
    }
  }

  @Test
  void whereSlurmdCannotListItsGpusOnlyTheSitesWordGivesThemOwners() {
    cards(Map.of());
    long job = start("n1", "--gres=gpu:1");
    node.write("bin/slurmd", "#!/bin/sh\necho 'slurmd: fatal: no key' >&2; exit 1\n");
    LAB.run(
        "sh",
        "-c",
        "cd %s/bin && chmod +x slurmd && ln -s /usr/bin/s* .; true".formatted(directory));
    node.write("config.yaml", "slurm: {bin_dir: %s/bin}\n".formatted(directory));
    node.start("--config", directory + "/config.yaml");

    node.awaitLines(0, "jobstats_node_problem\\{reason=no_device_list,.*no key.*");
    awaitOwners(Map.of());

    node.close();
    node.start("--config", directory + "/config.yaml", "--gpu-order", "pci");
    awaitOwners(Map.of(4, job));
  }

  @Test
  void letsGoOfNvmlWhenAskedAndWhileTheNodeIsDrained() throws IOException {
    cards(Map.of());
    node.start();
    awaitNvmlHeld(true);

    node.write("release", "");
    awaitNvmlHeld(false);
    node.awaitLines(0, "jobstats_node_problem\\{reason=gpus_released,.*is removed.*");
    Files.delete(directory.resolve("release"));
    awaitNvmlHeld(true);

    LAB.run("scontrol", "update", "nodename=n1", "state=drain", "reason=MIG").checked();
    try {
      node.awaitLines(0, "jobstats_node_problem\\{reason=gpus_released,.*drained.*");
      awaitNvmlHeld(false);
    } finally {
      LAB.run("scontrol", "update", "nodename=n1", "state=resume").checked();
    }
    awaitOwners(Map.of(1, start("n1", "--gres=gpu:1")));
  }

  /** Six cards out of PCI order, each with ten times its number as its load, and its words. */
  private void cards(Map<Integer, String> words) {
    node.write(
        "gpus",
        Stream.of(4, 2, 0, 5, 1, 3)
            .map(
                minor ->
                    "%d %d 100 90 0 hopper %s\n"
                        .formatted(minor, 10 * minor, words.getOrDefault(minor, "")))
            .collect(Collectors.joining()));
  }

  private long start(String on, String... options) {
    long job =
        LAB.submit(
            "sleep 600",
            Stream.concat(Stream.of("-w", on), Stream.of(options)).toArray(String[]::new));
    LAB.awaitStart(job);
    node.job(job, 1, 1_000_000);
    return job;
  }

  private void awaitOwners(Map<Integer, Long> jobByMinor) {
    Map<String, Set<Long>> expected = new HashMap<>();
    jobByMinor.forEach((minor, job) -> expected.put("" + minor, Set.of(job)));
    SharedLab.soon()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(node.owners()).isEqualTo(expected));
  }

  private void awaitNvmlHeld(boolean held) {
    SharedLab.soon()
        .until(
            () ->
                LAB.run("ls", "-l", "/proc/" + node.pid() + "/fd")
                        .out()
                        .contains(directory + "/gpus")
                    == held);
  }

  private static Map<String, Double> storedLoads(long job) {
    String prefix = "nodes/n2/gpu_utilization/";
    return Comments.figures(Comments.unpack(LAB.awaitComments(job).getLast().comment()))
        .entrySet()
        .stream()
        .filter(figure -> figure.getKey().startsWith(prefix))
        .collect(
            Collectors.toMap(
                figure -> figure.getKey().substring(prefix.length()), Map.Entry::getValue));
  }

  /** By slurmctld's own count. */
  private static long calls(String kind) {
    Matcher count = Pattern.compile(kind + " .*?count:(\\d+)").matcher(LAB.run("sdiag").checked());
    return count.find() ? Long.parseLong(count.group(1)) : 0;
  }

  private static void restartSlurmd() {
    LAB.stop(Daemon.SLURMD_N1);
    LAB.start(Daemon.SLURMD_N1);
  }
}
