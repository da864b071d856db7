package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jobstats.core.job.Job;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.JsonWriter;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each exporter's names, units and oddities, with figures that were worked out by hand. */
@ParameterizedClass
@EnumSource(MetricsStore.class)
class ExportersIT {
  private static final double MIB = 1 << 20;
  private static final NodeUsage CGROUP =
      new NodeUsage(
          OptionalDouble.of(4e9),
          OptionalDouble.of(1e9),
          OptionalDouble.of(200),
          OptionalDouble.of(2),
          Map.of());

  private final Scene scene;

  ExportersIT(MetricsStore store) {
    scene = new Scene(store, SharedServer.END.minusSeconds(600));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"gres/gpu:a100=2|2", "gres/gpu=1,gres/gpu:a100=1|1", "gres/shard=40|1"})
  void gpusAreLookedForHoweverSlurmRecordsThem(String tres, int gpus) {
    scene.cgroup("jobid=7");
    IntStream.range(0, gpus)
        .forEach(gpu -> scene.add("nvidia_gpu_duty_cycle jobid=7 minor_number=" + gpu, 40));
    Summary summary = scene.summary(scene.job(tres, "n1"));
    assertThat(summary.gpus()).isEqualTo(gpus);
    assertThat(summary.nodes().get("n1").gpus()).hasSize(gpus);
    assertThat(summary.seen().incomplete()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "nvidia, nvidia_gpu_graphics_util_percent jobid=7 minor_number=0",
    "dcgm, DCGM_FI_PROF_GR_ENGINE_ACTIVE hpc_job=7 gpu=0"
  })
  void migSlicesOfOneCardStayApart(String exporter, String series) {
    scene.add(series + " GPU_I_ID=1", 0.9).add(series + " GPU_I_ID=2", 0.1);
    assertThat(scene.usage("gres/gpu=2", "exporters: [" + exporter + "]").gpus())
        .isEqualTo(Map.of("0.1", loadOnly(90), "0.2", loadOnly(10)));
  }

  @Test
  void aGpuWithoutALoadSeriesHasAnUnknownLoad() {
    scene
        .add("nvidia_gpu_memory_used_bytes jobid=7 minor_number=3", 5e9)
        .add("nvidia_gpu_memory_total_bytes jobid=7 minor_number=3", 8e9);
    Summary summary = scene.summary(scene.job("gres/gpu=1", "n1"));
    assertThat(summary.nodes().get("n1").gpus())
        .isEqualTo(
            Map.of(
                "3",
                new GpuUsage(
                    OptionalDouble.of(8e9), OptionalDouble.of(5e9), OptionalDouble.empty())));
    assertThat(JsonWriter.compact(SummaryJson.write(summary))).doesNotContain("\"3\":0");
  }

  @Test
  void dcgmWithALoadAlone() {
    scene.add("DCGM_FI_DEV_GPU_UTIL gpu=0 hpc_job=7", 10, 20, 30, 40, 50);
    assertThat(scene.usage("gres/gpu=1", "exporters: [cgroup, dcgm]").gpus())
        .isEqualTo(Map.of("0", loadOnly(30)));
  }

  @Test
  void dcgmMemoryIsInMebibytesAndItsTotalIsASum() {
    String labels = " gpu=1 hpc_job=7 instance= Hostname=n1";
    scene
        .add("DCGM_FI_DEV_GPU_UTIL" + labels, 75)
        .add("DCGM_FI_DEV_FB_USED" + labels, 0, 100, 900, 100, 0)
        .add("DCGM_FI_DEV_FB_FREE" + labels, 1000, 900, 100, 900, 1000)
        .add("DCGM_FI_DEV_FB_RESERVED" + labels, 24);
    assertThat(scene.usage("gres/gpu=1", "exporters: [dcgm]").gpus())
        .isEqualTo(Map.of("1", gpu(1024 * MIB, 900 * MIB, 75)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "amd_"})
  void amdGivesAMapOfGpusInBytes(String prefix) {
    for (int id = 0; id < 2; id++) {
      String labels = " job_id=7 gpu_id=" + id;
      scene
          .add(prefix + "gpu_gfx_activity" + labels, 20 + id)
          .add(prefix + "gpu_used_vram" + labels, 500 + id)
          .add(prefix + "gpu_total_vram" + labels, 65520);
    }
    assertThat(scene.usage("gres/gpu=2", "exporters: [amd]").gpus())
        .isEqualTo(
            Map.of("0", gpu(65520 * MIB, 500 * MIB, 20), "1", gpu(65520 * MIB, 501 * MIB, 21)));
  }

  @Test
  void ceemsAddsUserAndSystemTime() {
    scene
        .add("ceems_compute_unit_cpus uuid=7", 2)
        .add("ceems_compute_unit_cpu_user_seconds_total uuid=7", 0, 40, 80, 120, 170)
        .add("ceems_compute_unit_cpu_system_seconds_total uuid=7", 0, 5, 10, 20, 30)
        .add("ceems_compute_unit_memory_total_bytes uuid=7", 4e9)
        .add("ceems_compute_unit_memory_rss_bytes uuid=7", 1e9);
    assertThat(scene.usage("cpu=2", "exporters: [ceems]")).isEqualTo(CGROUP);
  }

  @Test
  void theLegacyExporterGivesOnlyTheSamplesFromWhenTheJobHeldTheGpu() {
    scene
        .add("nvidia_gpu_jobId minor_number=0", 6, 7, 7, 7, 8)
        .add("nvidia_gpu_duty_cycle minor_number=0", 100, 10, 20, 30, 100)
        .add("nvidia_gpu_memory_used_bytes minor_number=0", 7e9, 1e9, 2e9, 1e9, 7e9)
        .add("nvidia_gpu_memory_total_bytes minor_number=0", 8e9)
        .add("nvidia_gpu_jobId minor_number=1", 9)
        .add("nvidia_gpu_duty_cycle minor_number=1", 100);
    assertThat(scene.usage("gres/gpu=1", "exporters: [nvidia-legacy]").gpus())
        .isEqualTo(Map.of("0", gpu(8e9, 2e9, 20)));
  }

  @Test
  void samplesThatAreNotFiniteAreSkippedAndExponentsAreRead() {
    scene
        .add(
            "nvidia_gpu_duty_cycle jobid=7 minor_number=0",
            Double.NaN,
            10,
            Double.POSITIVE_INFINITY,
            30,
            20)
        .add("cgroup_cpu_total_seconds jobid=7", 1e-07)
        .add("cgroup_memory_rss_bytes jobid=7", 1e+21, 1e+9);
    NodeUsage usage = scene.usage("cpu=1,mem=1G,gres/gpu=1");
    assertThat(usage.gpus()).isEqualTo(Map.of("0", loadOnly(20)));
    assertThat(usage.cpuSeconds().orElseThrow()).isCloseTo(1e-07, withinPercentage(1e-9));
    assertThat(usage.usedMemory().orElseThrow()).isCloseTo(1e+9, withinPercentage(1e-9));
  }

  @ParameterizedTest
  @ValueSource(doubles = {-1, 9.2e18, 9.223372036854772E+18})
  void aCgroupWithoutALimitHasTheAllocatedMemory(double limit) {
    scene
        .add("cgroup_memory_total_bytes jobid=7", limit)
        .add("cgroup_memory_rss_bytes jobid=7", 1e9);
    assertThat(scene.usage("mem=3000M").totalMemory()).hasValue(3000 * MIB);
  }

  @Test
  void usedMemoryIsThePeakOfRssPlusShmem() {
    scene
        .add("cgroup_memory_rss_bytes jobid=7", 1e9, 5e9, 4e9, 1e9, 1e9)
        .add("cgroup_memory_shmem_bytes jobid=7", 0, 0, 2e9, 4e9, 0);
    assertThat(scene.usage("mem=8G").usedMemory()).hasValue(6e9);
  }

  @Test
  void withoutShmemItIsThePeakOfRss() {
    scene.add("cgroup_memory_rss_bytes jobid=7", 1e9, 5e9, 4e9, 1e9, 1e9);
    assertThat(scene.usage("mem=8G").usedMemory()).hasValue(5e9);
  }

  @Test
  void stepsTasksOtherJobsAndOtherClustersAreLeftOut() {
    scene.cgroup("jobid=7");
    for (String other :
        List.of(
            "jobid=7 step=0",
            "jobid=7 step=0 task=1",
            "jobid=77",
            "jobid=7 cluster=" + scene.cluster() + "b")) {
      scene
          .add("cgroup_memory_rss_bytes " + other, 3e9)
          .add("cgroup_cpu_total_seconds " + other, 999);
    }
    assertThat(scene.usage("cpu=2")).isEqualTo(CGROUP);
  }

  @Test
  void twoReplicasCountOnce() {
    scene
        .cgroup("jobid=7 replica=a")
        .cgroup("jobid=7 replica=b")
        .add("nvidia_gpu_duty_cycle jobid=7 minor_number=0 replica=a", 100, 100, 0, 0, 0)
        .addFrom(7, "nvidia_gpu_duty_cycle jobid=7 minor_number=0 replica=b", 100, 100);
    assertThat(scene.usage("gres/gpu=1")).isEqualTo(cgroupWith(loadOnly(40)));
  }

  @Test
  void aSeriesThatARelabelSplitIsOne() {
    scene
        .add("cgroup_cpus jobid=7", 2)
        .add("cgroup_memory_total_bytes jobid=7", 4e9)
        .add("cgroup_cpu_total_seconds jobid=7", 0, 50)
        .addFrom(60, "cgroup_cpu_total_seconds jobid=7 rack=1", 100, 150, 200)
        .add("cgroup_memory_rss_bytes jobid=7", 1e9, 5e8)
        .addFrom(60, "cgroup_memory_rss_bytes jobid=7 rack=1", 5e8, 5e8, 5e8)
        .add("nvidia_gpu_duty_cycle jobid=7 minor_number=0", 100, 100)
        .addFrom(60, "nvidia_gpu_duty_cycle jobid=7 minor_number=0 rack=1", 0, 0, 0);
    assertThat(scene.usage("gres/gpu=1")).isEqualTo(cgroupWith(loadOnly(40)));
  }

  @Test
  void cgroupsUnderTheSluidAndGpusUnderTheNumberMakeOneSummary() {
    scene.cgroup("jobid=sEKNKTV3WPV500").add("nvidia_gpu_duty_cycle jobid=7 minor_number=0", 40);
    assertThat(scene.summary(scene.job("gres/gpu=1", "n1", Optional.of("sEKNKTV3WPV500"))))
        .isEqualTo(new Summary(Map.of("n1", cgroupWith(loadOnly(40))), 120, 0, 1, Seen.ALL));
  }

  @ParameterizedTest
  @CsvSource({"gres/gpu=1, n[1-2]", "gres/gpu=2, n1"})
  void whatExistsOfFewerNodesOrGpusIsKeptAndMarkedIncomplete(String tres, String nodes) {
    scene.cgroup("jobid=7").add("nvidia_gpu_duty_cycle jobid=7 minor_number=0", 40);
    Pipeline pipeline = new Pipeline(scene.prometheus());
    Summary stored =
        SummaryJson.read(
            pipeline
                .comments(pipeline.measure(List.of(scene.job(tres, nodes))))
                .getFirst()
                .document());
    assertThat(stored.nodes()).isEqualTo(Map.of("n1", cgroupWith(loadOnly(40))));
    assertThat(stored.seen().incomplete()).isTrue();
  }

  @Test
  void severalExportersShareAClusterAndTheFirstCountsOnANodeThatHasTwo() {
    scene
        .add("nvidia_gpu_duty_cycle jobid=7 minor_number=0", 10)
        .add("DCGM_FI_DEV_GPU_UTIL gpu=0 hpc_job=7", 99)
        .add("DCGM_FI_DEV_GPU_UTIL gpu=0 hpc_job=7 instance=n2:9400", 20);
    Summary summary = scene.summary(scene.job("gres/gpu=2", "n[1-2]"), "exporters: [nvidia, dcgm]");
    assertThat(summary.nodes().get("n1").gpus()).isEqualTo(Map.of("0", loadOnly(10)));
    assertThat(summary.nodes().get("n2").gpus()).isEqualTo(Map.of("0", loadOnly(20)));
  }

  @Test
  void aSitesOwnExporterUnderItsOwnLabels() {
    scene.add(
        "xpu_busy_ratio cluster= instance= site=Big\"One host=hpc-n1-mgmt slurm_job=7 card=2",
        0.25);
    assertThat(
            scene
                .usage(
                    "gres/gpu=1",
                    "cluster_label: site",
                    "cluster_names: {" + scene.cluster() + ": 'Big\"One'}",
                    "node_label: host",
                    "node_pattern: 'hpc-(.*)-mgmt'",
                    "exporters: [xpu]",
                    "custom_exporters: {xpu: {job_label: slurm_job, gpu_label: card, metrics:"
                        + " {gpu_load: {name: xpu_busy_ratio, scale: 100}}}}")
                .gpus())
        .isEqualTo(Map.of("2", loadOnly(25)));
  }

  @Test
  void whereOnlySomeNamesAreSlurmsTheRestNeedNodeNames() {
    scene.cgroup("jobid=7").cgroup("jobid=7 instance=10.0.0.2:9306");
    Job job = scene.job("cpu=4", "n[1-2]");
    assertThat(scene.summary(job).seen().incomplete()).isTrue();
    assertThat(scene.summary(job, "node_names: {10.0.0.2: n2}"))
        .isEqualTo(new Summary(Map.of("n1", CGROUP, "n2", CGROUP), 120, 0, 0, Seen.ALL));
  }

  private static NodeUsage cgroupWith(GpuUsage gpu) {
    return new NodeUsage(
        CGROUP.totalMemory(),
        CGROUP.usedMemory(),
        CGROUP.cpuSeconds(),
        CGROUP.cpus(),
        Map.of("0", gpu));
  }

  private static GpuUsage loadOnly(double percent) {
    return new GpuUsage(OptionalDouble.empty(), OptionalDouble.empty(), OptionalDouble.of(percent));
  }

  private static GpuUsage gpu(double total, double used, double percent) {
    return new GpuUsage(
        OptionalDouble.of(total), OptionalDouble.of(used), OptionalDouble.of(percent));
  }
}
