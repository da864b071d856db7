package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What real exporters are known to send, from their source and from public reports. */
@ParameterizedClass
@EnumSource(MetricsStore.class)
class OdditiesIT {
  private static final double GIB = 1 << 30;

  private final Scene scene;

  OdditiesIT(MetricsStore store) {
    scene = new Scene(store, SharedServer.END.minusSeconds(600));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1.8446744073709552e19, 9.2e18, 4e18, 1e15, -4096})
  void anImpossibleSizeIsDropped(double size) {
    scene
        .add("cgroup_memory_rss_bytes jobid=7", 1e9, 1e9, 1e9, size, 1e9)
        .add("cgroup_memory_shmem_bytes jobid=7", 0, size, 5e8, 0, 0);

    assertThat(scene.usage("mem=8G").usedMemory()).hasValue(1.5e9);
  }

  @ParameterizedTest
  @ValueSource(
      doubles = {2_147_483_632, 4_294_967_295.0, 140_737_488_355_328.0, 9.223372036854776e18})
  void aDriversMarkerIsNoReading(double marker) {
    String labels = " gpu=0 hpc_job=7";
    scene
        .add("DCGM_FI_DEV_GPU_UTIL" + labels, 40, marker, 40, 40, 40)
        .add("DCGM_FI_DEV_FB_USED" + labels, 1024, 1024, marker, 1024, 1024)
        .add("DCGM_FI_DEV_FB_FREE" + labels, 3072, 3072, 3072, marker, 3072);

    assertThat(scene.usage("gres/gpu=1", "exporters: [dcgm]").gpus())
        .containsOnly(
            entry(
                "0",
                new GpuUsage(
                    OptionalDouble.of(4 * GIB), OptionalDouble.of(GIB), OptionalDouble.of(40))));
  }

  @ParameterizedTest
  @CsvSource({
    "0 500 1.8e10 1500 2000, 2000",
    "0 500 1e6 1500 2000, 2000",
    "0 500 1000 0 2000, 2000",
    "0 500 1000 1500 4e9, 1500",
    "0 500 1000 300 800, 1800"
  })
  void aCountersGlitchIsNotCountedButItsRestartIs(String values, double seconds) {
    scene.add(
        "cgroup_cpu_total_seconds jobid=7",
        Stream.of(values.split(" ", -1)).mapToDouble(Double::parseDouble).toArray());

    assertThat(scene.usage("cpu=20").cpuSeconds()).hasValue(seconds);
  }

  @Test
  void theHostsMemoryIsNoLimit() {
    scene
        .add("ceems_compute_unit_memory_total_bytes uuid=7", 187 * GIB)
        .add("ceems_compute_unit_memory_rss_bytes uuid=7", GIB);

    assertThat(scene.usage("mem=4G", "exporters: [ceems]").totalMemory()).hasValue(4 * GIB);
  }

  @ParameterizedTest
  @CsvSource({
    "64, 64, 4, 2, 2", // Cores are not constrained.
    "8, 8, 8, 4, 4", // Threads, where Slurm counts cores.
    "12, 4, 8, 6, 2",
    "64, 2, 8, 6, 2",
    "6, 2, 8, 6, 2"
  })
  void nodesHaveNoMoreCpusThanTheJob(
      double first, double second, int held, double one, double two) {
    scene
        .add("cgroup_cpus jobid=7", first)
        .add("cgroup_cpu_total_seconds jobid=7", 1)
        .add("cgroup_cpus jobid=7 instance=n2:9306", second)
        .add("cgroup_cpu_total_seconds jobid=7 instance=n2:9306", 1);

    assertThat(scene.summary(scene.job("cpu=" + held, "n[1-2]")).nodes().values())
        .map(node -> node.cpus().orElseThrow())
        .containsExactly(one, two);
  }

  @ParameterizedTest
  @CsvSource({
    "dcgm, DCGM_FI_DEV_GPU_UTIL, DCGM_FI_PROF_GR_ENGINE_ACTIVE, hpc_job=7 gpu=0 GPU_I_ID=3, 0.3",
    "dcgm, DCGM_FI_DEV_GPU_UTIL, DCGM_FI_PROF_GR_ENGINE_ACTIVE, hpc_job=7 gpu=0, 0",
    "nvidia, nvidia_gpu_duty_cycle, nvidia_gpu_graphics_util_percent, jobid=7 minor_number=0"
        + " GPU_I_ID=3, 0.3"
  })
  void aLoadThatIsStuckGivesWay(
      String exporter, String stuck, String live, String labels, String key) {
    scene.add(stuck + " " + labels, 0).add(live + " " + labels, 0.9);

    assertThat(loads(scene.usage("gres/gpu=1", "exporters: [" + exporter + "]")))
        .containsOnly(entry(key, 90.0));
  }

  @Test
  void aSliceWithOnlyAStuckLoadHasNone() {
    String labels = " hpc_job=7 gpu=0 GPU_I_ID=3";
    scene
        .add("DCGM_FI_DEV_GPU_UTIL" + labels, 0)
        .add("DCGM_FI_DEV_FB_USED" + labels, 9)
        .add("DCGM_FI_DEV_FB_FREE" + labels, 1);

    assertThat(scene.usage("gres/gpu=1", "exporters: [dcgm]").gpus().get("0.3").utilization())
        .isEmpty();
  }

  @Test
  void moreGpusThanWereAllocatedAreFlagged() {
    for (int slice = 1; slice <= 3; slice++) {
      scene.add(
          "DCGM_FI_PROF_GR_ENGINE_ACTIVE hpc_job=7 gpu=0 GPU_I_ID=" + slice, slice == 1 ? 0.9 : 0);
    }

    Seen seen = scene.summary(scene.job("gres/gpu=1", "n1"), "exporters: [dcgm]").seen();

    assertThat(seen.incomplete()).isTrue();
    assertThat(seen.gpu()).hasValue(0);
  }

  @Test
  void neitherASlicesCardNorAnEarlierAttemptsGpuIsOneMore() {
    scene
        .add("nvidia_gpu_graphics_util_percent jobid=7 minor_number=0 GPU_I_ID=1", 0.5)
        .add("nvidia_gpu_graphics_util_percent jobid=7 minor_number=0", 0.1)
        .addFrom(-30, "nvidia_gpu_duty_cycle jobid=7 minor_number=1", 0, 0);

    Summary summary = scene.summary(scene.job("gres/gpu=1", "n1"), "exporters: [nvidia]");

    assertThat(loads(summary.nodes().get("n1"))).containsOnly(entry("0.1", 50.0));
    assertThat(summary.seen().incomplete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"MIG-5c89852c-", "GPU-"})
  void slicesThatDifferOnlyInTheirUuidsStayApart(String prefix) {
    for (int job : List.of(7, 8)) {
      String labels = " minor_number=0 uuid=" + prefix + "abcde" + job;
      scene
          .add("nvidia_gpu_jobId" + labels, job)
          .add("nvidia_gpu_graphics_util_percent" + labels, job == 7 ? 0.25 : 1);
    }

    assertThat(loads(scene.usage("gres/gpu=1", "exporters: [nvidia-legacy]")))
        .containsOnly(entry("0.abcde7", 25.0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ceems, dcgm|index=1|DCGM_FI_DEV_GPU_UTIL gpu=%d|1",
        "ceems|index=1|DCGM_FI_DEV_GPU_UTIL gpu=%d|1",
        "ceems, dcgm|index=5 gpuuuid=GPU-1|DCGM_FI_DEV_GPU_UTIL gpu=%1$d UUID=GPU-%1$d|1",
        "ceems, dcgm|index=5 gpuuuid=GPU-a gpuiid=1|DCGM_FI_DEV_GPU_UTIL gpu=0 gpuuuid=GPU-a"
            + " gpuiid=%d|0.1",
        "ceems, dcgm|index=5 gpuuuid=GPU-a/1|DCGM_FI_DEV_GPU_UTIL gpu=0 UUID=GPU-a GPU_I_ID=%d|0.1",
        "ceems, amd|index=1|amd_gpu_gfx_activity gpu_id=%d|1"
      })
  void ceemsTiesGpusToJobs(String exporters, String flag, String gpu, String key) {
    scene
        .add("ceems_compute_unit_cpu_user_seconds_total uuid=7", 1)
        .add("ceems_compute_unit_cpu_system_seconds_total uuid=7", 1)
        .add("ceems_compute_unit_gpu_index_flag uuid=7 " + flag, 1)
        .add("ceems_compute_unit_gpu_index_flag uuid=8 index=0", 1)
        .add(gpu.formatted(0) + " instance=n1:9400", 99)
        .add(gpu.formatted(1) + " instance=n1:9400", 60)
        .add(gpu.formatted(1) + " instance=n2:9400", 99);

    Summary summary =
        scene.summary(scene.job("cpu=1,gres/gpu=1", "n1"), "exporters: [" + exporters + "]");

    assertThat(loads(summary.nodes().get("n1"))).containsOnly(entry(key, 60.0));
    assertThat(summary.seen().incomplete()).isFalse();
  }

  @Test
  void ceemsAloneDoesNotWaitForGpus() {
    scene
        .add("ceems_compute_unit_memory_rss_bytes uuid=7", GIB)
        .add("ceems_compute_unit_gpu_index_flag uuid=7 index=0", 1);

    assertThat(
            scene
                .summary(scene.job("mem=4G,gres/gpu=1", "n1"), "exporters: [ceems]")
                .seen()
                .incomplete())
        .isFalse();
  }

  @Test
  void slurmJobExportersCoresAreAddedUpInEachReplica() {
    for (String place : List.of("replica=a", "replica=b", "instance=n2:9798")) {
      for (int core = 1; core <= (place.contains("n2") ? 1 : 3); core++) {
        scene.add(
            "slurm_job_core_usage_total slurmjobid=7 core=" + core + " " + place,
            0,
            5e9 * core,
            1e10 * core,
            1e10 * core,
            2e10 * core);
      }
    }
    scene
        .add("slurm_job_memory_limit slurmjobid=7", 4e9)
        .add("slurm_job_memory_rss slurmjobid=7", 1e9)
        .add("slurm_job_utilization_gpu slurmjobid=7 gpu=2", 70);

    Map<String, NodeUsage> nodes =
        scene
            .summary(scene.job("cpu=4,gres/gpu=1", "n[1-2]"), "exporters: [slurm-job-exporter]")
            .nodes();

    assertThat(nodes.get("n1").cpuSeconds().orElseThrow()).isCloseTo(120, within(1e-6));
    assertThat(nodes.values()).map(node -> node.cpus().orElseThrow()).containsExactly(3.0, 1.0);
    assertThat(nodes.get("n1").usedMemory()).hasValue(1e9);
    assertThat(loads(nodes.get("n1"))).containsOnly(entry("2", 70.0));
  }

  @ParameterizedTest
  @CsvSource({
    "/slurm/uid_7/job_%s, 7, 1e9",
    "/system.slice/slurmstepd.scope/job_%s, 7, 7e8",
    "/system.slice/n1_slurmstepd.scope/%s, sEKNKTV3WPV500, 7e8"
  })
  void treydocksExporterHasTheIdInItsPathAndOnV2TheCacheInItsRss(
      String path, String id, double used) {
    String own = "cgroup=" + path.formatted(id);
    scene.cgroup(own).add("cgroup_memory_cache_bytes " + own, 3e8);
    for (String other :
        List.of(own + "/step_0", own + "7", "cgroup=/slurm/uid_7", "cgroup=/slurm/uid_1/job_77")) {
      scene.add("cgroup_memory_rss_bytes " + other, 3e9);
    }

    NodeUsage usage =
        scene
            .summary(
                scene.job("cpu=2", "n1", Optional.of("sEKNKTV3WPV500")), "exporters: [treydock]")
            .nodes()
            .get("n1");

    assertThat(usage.usedMemory()).hasValue(used);
    assertThat(usage.cpuSeconds()).hasValue(200);
  }

  @Test
  void aJobThatIsTooWideIsRefusedWithTheLimit() {
    Measurement measurement =
        new Pipeline(scene.prometheus())
            .measure(List.of(scene.job("cpu=1", "n[1-20000]")))
            .getFirst();

    assertThat(((Measurement.Failed) measurement).cause())
        .hasMessageContainingAll("too wide", "100000 series", "limit is 75000");
  }

  private static Map<String, Double> loads(NodeUsage node) {
    return node.gpus().entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, gpu -> gpu.getValue().utilization().orElseThrow()));
  }
}
