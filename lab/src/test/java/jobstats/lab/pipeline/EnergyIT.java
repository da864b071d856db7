package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.summary.Measurement;
import jobstats.energy.job.EnergyPipeline;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.Sockets;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Energy from a real Prometheus. */
class EnergyIT {
  private static final long START = SharedServer.END.getEpochSecond() - 7200;
  private static final JobMix POWERED = JobMix.mixed("power", 1, 30, SharedServer.END, 7);

  private final List<String> warnings = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void load() {
    POWERED.loadWithPower(SharedServer.SERVER, GpuForm.LABEL);
  }

  @Test
  void theJobstatsDocumentsFourGpus() {
    Map<String, Double> milliwatts =
        Map.of("1", 136_074.782, "3", 126_442.793, "0", 130_576.598, "2", 127_405.176);
    write("document", "nvidia_gpu_jobId", Map.of("minor_number", "4"), _ -> 99);
    write(
        "document", "nvidia_gpu_power_usage_milliwatts", Map.of("minor_number", "4"), _ -> 300_000);
    milliwatts.forEach(
        (minor, mean) -> {
          write("document", "nvidia_gpu_jobId", Map.of("minor_number", minor), _ -> 1_191_148);
          write(
              "document",
              "nvidia_gpu_power_usage_milliwatts",
              Map.of("minor_number", minor),
              second -> mean + (second / 30 % 2 == 0 ? 20_000 : -20_000));
        });
    Json energy =
        energy(
            job("document", 1_191_148, 0, 3919 - 30, "gres/gpu=4"), "exporters: [nvidia-legacy]");
    assertThat(JsonWriter.compact(energy.at("gpu_w")))
        .isEqualTo("{\"n1\":{\"0\":130.58,\"1\":136.07,\"2\":127.41,\"3\":126.44}}");
  }

  @Test
  void aJobAloneOnItsNodesGetsTheirEnergyInUnder150Characters() {
    List<Measurement> measurements =
        pipeline(SharedServer.SERVER.url(), "", "").measure(POWERED.accounted());
    List<Js1> with =
        pipeline(SharedServer.SERVER.url(), "", "energy: {pue: 1.25}").comments(measurements);
    List<Js1> without = pipeline(SharedServer.SERVER.url(), "", "").comments(measurements);
    for (int i = 0; i < with.size(); i++) {
      SyntheticJob job = POWERED.jobs().get(i);
      Json energy = with.get(i).document().at("energy");
      double nodeSeconds = (double) job.hosts().size() * (double) (job.end() - job.start());
      // A neighbour's last and first period may overlap the job's own.
      double least = 0.9 * nodeSeconds - 30 * job.hosts().size();
      assertThat(joules(energy, "cpu") / Sockets.PACKAGE_WATTS).isBetween(least, nodeSeconds + 0.1);
      assertThat(joules(energy, "dram") / Sockets.DRAM_WATTS).isBetween(least, nodeSeconds + 0.1);
      assertThat(energy.at("gpu").number().orElse(0)).isCloseTo(job.gpuJoules(), within(1.0));
      assertThat(with.get(i).document())
          .isEqualTo(without.get(i).document().with("energy", energy));
      assertThat(with.get(i).payload().length() - without.get(i).payload().length())
          .isLessThan(150 * job.hosts().size());
    }
  }

  @Test
  void jobsInDifferentBatchesShareANode() {
    write(
        "shared",
        "ceems_rapl_package_joules_total",
        Map.of("index", "0"),
        second -> second * 200.0 % 262_143.32885);
    write("shared", "cgroup_cpu_total_seconds", Map.of("jobid", "1"), second -> second);
    write(
        "shared",
        "cgroup_cpu_total_seconds",
        Map.of("jobid", "2"),
        second -> 3.0 * Math.max(0, second - 1800));
    // Half an hour alone and half an hour with a quarter; shares of the totals would give 2 to 3.
    assertThat(joules(energy(job("shared", 1, 0, 3600, "cpu=1"), ""), "cpu"))
        .isCloseTo(1800 * 250, within(1.0));
    assertThat(joules(energy(job("shared", 2, 1800, 3600, "cpu=3"), "sample_budget: 1500"), "cpu"))
        .isCloseTo(1800 * 150, within(1.0));
  }

  @Test
  void loadOutsideJobsIsAddedUpOnTheServer() {
    write("busy", "node_rapl_package_joules_total", Map.of("index", "0"), second -> second * 200.0);
    write("busy", "cgroup_cpu_total_seconds", Map.of("jobid", "1"), second -> second);
    for (String cpu : List.of("0", "1", "2", "3")) {
      for (String replica : List.of("a", "b")) {
        write(
            "busy",
            "node_cpu_seconds_total",
            Map.of("cpu", cpu, "mode", "user", "replica", replica),
            second -> second);
      }
    }
    Job job = job("busy", 1, 600, 1600, "cpu=1");
    assertThat(joules(energy(job, ""), "cpu")).isCloseTo(1000 * 200, within(1.0));
    assertThat(joules(energy(job, "", "energy: {system_load: true}"), "cpu"))
        .isCloseTo(1000 * 50, within(1.0));
  }

  @Test
  void aMigCardIsCountedOnceAndSplitByMemory() {
    for (List<String> slice :
        List.of(List.of("1", "1", "20"), List.of("2", "1", "10"), List.of("3", "2", "10"))) {
      Map<String, String> labels =
          Map.of("minor_number", "0", "GPU_I_ID", slice.get(0), "jobid", slice.get(1));
      write("mig", "nvidia_gpu_power_usage_milliwatts", labels, _ -> 200_000);
      write(
          "mig",
          "nvidia_gpu_memory_total_bytes",
          labels,
          _ -> Double.parseDouble(slice.get(2)) * 1e9);
    }
    assertThat(JsonWriter.compact(energy(job("mig", 1, 0, 1000, "gres/gpu=2"), "")))
        .isEqualTo("{\"gpu\":150000,\"gpu_w\":{\"n1\":{\"0.1\":100,\"0.2\":50}}}");
    assertThat(joules(energy(job("mig", 2, 0, 1000, "gres/gpu=1"), ""), "gpu")).isEqualTo(50_000);
  }

  @ParameterizedTest
  @CsvSource({
    "own-numbers, true, CPX",
    "one-number, false, cpx",
    "no-mode, false, ''",
    "neither, true, ''"
  })
  void amdsPartitionsShareThePowerThatOnlyTheFirstReports(
      String cluster, boolean numbered, String mode) {
    for (int part = 0; part < 4; part++) {
      Map<String, String> labels =
          new HashMap<>(
              Map.of(
                  "serial_number", "69", "gpu_partition_id", "" + part, "job_id", "" + (part + 1)));
      labels.put("gpu_id", numbered ? "" + part : "0");
      if (!mode.isEmpty()) {
        labels.put("gpu_compute_partition_type", mode);
      }
      double watts = part == 0 ? 600 : 0;
      write(cluster, "gpu_power_usage", labels, _ -> watts);
    }

    for (int id : List.of(1, 3)) {
      assertThat(joules(energy(job(cluster, id, 0, 1000, "gres/gpu=1"), "exporters: [amd]"), "gpu"))
          .isEqualTo(150_000);
    }
  }

  @Test
  void raplFromTwoExportersCountsOnce() {
    write("twice", "cgroup_cpu_total_seconds", Map.of("jobid", "1"), second -> second);
    write(
        "twice", "node_rapl_package_joules_total", Map.of("index", "0"), second -> second * 100.0);
    write(
        "twice",
        "jobstats_rapl_joules_total",
        Map.of("index", "1", "rapl_zone", "package"),
        second -> second * 100.0);

    assertThat(joules(energy(job("twice", 1, 0, 1000, "cpu=1"), ""), "cpu")).isEqualTo(100_000);
  }

  @Test
  void aWholeAmdCardHasAPartitionToo() {
    write(
        "whole",
        "gpu_power_usage",
        Map.of("gpu_id", "3", "gpu_partition_id", "0", "job_id", "1"),
        _ -> 600);

    assertThat(
            JsonWriter.compact(energy(job("whole", 1, 0, 1000, "gres/gpu=1"), "exporters: [amd]")))
        .isEqualTo("{\"gpu\":600000,\"gpu_w\":{\"n1\":{\"3\":600}}}");
  }

  @ParameterizedTest
  @CsvSource({"dead, 0, NA", "alone, 0, 2", "marker, 65535, NA"})
  void powerThatNoCardDrawsIsNotMeasured(String cluster, double watts, String partition) {
    write(
        cluster,
        "gpu_power_usage",
        Map.of("gpu_id", "0", "gpu_partition_id", partition, "job_id", "1"),
        _ -> watts);

    assertThat(energy(job(cluster, 1, 0, 1000, "gres/gpu:mi300x=1"), "exporters: [amd]").members())
        .containsOnlyKeys("gpu_est");
  }

  @Test
  void slicesThatAreNotTheJobsAreNotBilled() {
    for (String slice : List.of("1", "2", "3")) {
      write(
          "strangers",
          "DCGM_FI_DEV_POWER_USAGE",
          Map.of("gpu", "0", "GPU_I_ID", slice, "hpc_job", "1"),
          _ -> 300);
    }

    assertThat(
            JsonWriter.compact(
                energy(job("strangers", 1, 0, 1000, "gres/gpu=1"), "exporters: [dcgm]")))
        .isEqualTo("{\"gpu_est\":100000}");
  }

  @ParameterizedTest
  @CsvSource({
    "zone, node_rapl_joules_total, package",
    "zone-dies, node_rapl_joules_total, package-0-die-%d",
    "dies, node_rapl_package_0_die_%d_joules_total, ''",
    "numbered, node_rapl_package_1%d_joules_total, ''"
  })
  void raplIsMeasuredHoweverItIsSpelt(String cluster, String metric, String zone) {
    write(cluster, "cgroup_cpu_total_seconds", Map.of("jobid", "1"), second -> second);
    for (int i = 0; i < 2; i++) {
      for (String path : List.of("intel-rapl:", "intel-rapl-mmio:")) {
        Map<String, String> labels =
            new HashMap<>(Map.of("index", zone.equals("package") ? "" + i : "0", "path", path + i));
        if (!zone.isEmpty()) {
          labels.put("rapl_zone", zone.formatted(i));
        }
        write(cluster, metric.formatted(i), labels, second -> second * 100.0);
      }
    }
    write(cluster, "node_rapl_joules_total", Map.of("rapl_zone", "core"), second -> second * 70.0);
    write(cluster, "node_rapl_joules_total", Map.of("rapl_zone", "dram"), second -> second * 9.0);
    write(cluster, "cgroup_memory_rss_bytes", Map.of("jobid", "1"), _ -> 1e9);

    assertThat(JsonWriter.compact(energy(job(cluster, 1, 0, 1000, "cpu=1"), "")))
        .isEqualTo("{\"cpu\":200000,\"dram\":9000}");
  }

  @Test
  void shardsShareACardAlike() {
    List.of("1", "2")
        .forEach(
            id ->
                write(
                    "shard",
                    "DCGM_FI_DEV_POWER_USAGE",
                    Map.of("gpu", "0", "hpc_job", id),
                    _ -> 300));
    assertThat(joules(energy(job("shard", 1, 0, 1000, "gres/shard=1"), "exporters: [dcgm]"), "gpu"))
        .isEqualTo(150_000);
  }

  @Test
  void aFaultCostsOnlyTheKeyWhichCanBeAddedLater() {
    Job job = POWERED.accounted().getFirst();
    try (FaultyServer server = FaultyServer.proxying(SharedServer.SERVER.url())) {
      Pipeline pipeline = pipeline(server.url(), "max_concurrent: 1, timeout: 5m", "energy:");
      Js1 bare = pipeline(server.url(), "", "").comments(pipeline.measure(List.of(job))).getFirst();
      for (Fault fault : List.of(Fault.HANG, Fault.NONSENSE)) {
        server.failWhen(query -> query.contains("rapl"), fault);
        assertThat(pipeline.comments(pipeline.measure(List.of(job)))).containsExactly(bare);
      }
      assertThat(warnings).hasSize(2).allMatch(line -> line.contains("without energy"));
      server.heal();
      assertThat(pipeline.supplemented(Map.of(job, bare)).values())
          .containsExactlyElementsOf(pipeline.comments(pipeline.measure(List.of(job))))
          .doesNotContain(bare);
    }
  }

  @Test
  void aBrokenSectionIsLoggedAndSummariesGoOn() {
    Pipeline pipeline = pipeline(SharedServer.SERVER.url(), "", "energy: {pue: 0.5}");
    assertThat(
            pipeline
                .comments(pipeline.measure(POWERED.accounted().subList(0, 1)))
                .getFirst()
                .document()
                .fields())
        .containsKey("nodes")
        .doesNotContainKey("energy");
    assertThat(warnings).singleElement().asString().contains("energy.pue");
  }

  private Json energy(Job job, String settings) {
    return energy(job, settings, "energy:");
  }

  private Json energy(Job job, String settings, String section) {
    Js1 bare = Js1.of(Json.object().put("nodes", Json.object()).build());
    Map<Job, Js1> renewed =
        pipeline(SharedServer.SERVER.url(), settings, section).supplemented(Map.of(job, bare));
    assertThat(warnings).isEmpty();
    return renewed.getOrDefault(job, bare).document().at("energy");
  }

  private Pipeline pipeline(URI url, String settings, String section) {
    Config config =
        Config.of(
            Optional.empty(),
            YamlFile.parse(
                "prometheus: {url: '" + url + "', " + settings + "}\n" + section, "config.yaml"));
    Log log = ((Log) (_, line) -> warnings.add(line)).from(Log.Level.WARNING);
    return EnergyPipeline.of(
        config, new Prometheus(config.prometheus(), config.prometheus().access(), log), log);
  }

  private static double joules(Json energy, String part) {
    return energy
        .at(part)
        .number()
        .orElseThrow(() -> new AssertionError("no " + part + " in " + JsonWriter.compact(energy)));
  }

  private static Job job(String cluster, long id, long from, long to, String tres) {
    return new Job(
        cluster,
        id,
        Long.toString(id),
        Optional.empty(),
        START + from,
        START + to,
        0,
        false,
        false,
        Allocation.parse(tres, 1),
        "n1");
  }

  /** Two hours of one series on node n1, as a function of the seconds since {@link #START}. */
  private static void write(
      String cluster, String metric, Map<String, String> own, LongToDoubleFunction value) {
    Map<String, String> labels = new HashMap<>(own);
    labels.putAll(Map.of("cluster", cluster, "instance", "n1:9100"));
    long[] seconds = LongStream.range(0, 240).map(i -> i * 30).toArray();
    try (RemoteWrite out = SharedServer.SERVER.writer()) {
      out.add(
          metric,
          labels,
          Arrays.stream(seconds).map(second -> (START + second) * 1000).toArray(),
          Arrays.stream(seconds).mapToDouble(value).toArray());
    }
  }
}
