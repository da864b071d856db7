package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.JsonWriter;
import jobstats.core.series.NodeMetric;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Traffic;
import jobstats.insight.timeline.Flow;
import jobstats.insight.timeline.TrafficTimeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What ran in a job, what it read and wrote, and what its GPUs reported, from made series. */
@ParameterizedClass
@EnumSource(MetricsStore.class)
class ActivityIT {
  private static final long START = SharedServer.END.getEpochSecond() - 3000;

  private final Scene scene;

  ActivityIT(MetricsStore store) {
    scene = new Scene(store, Instant.ofEpochSecond(START));
  }

  /** One run of the exporter, with values such as {@code read_bytes channel=nfs:5}. */
  private void run(String labels, int from, int to, boolean ended, String... values) {
    Stream.concat(
            Stream.of(
                "last_seen_seconds:" + (START + to),
                "watched_seconds:" + (to - from),
                "ended:" + (ended ? 1 : 0)),
            Stream.of(values))
        .forEach(
            value -> {
              String[] pair = value.split(":", 2);
              double number = Double.parseDouble(pair[1]);
              scene.addFrom(
                  to,
                  "jobstats_job_" + pair[0] + " jobid=7 since=" + (START + from) * 1000 + labels,
                  number,
                  number);
            });
  }

  private Job job(String tres, long seconds, String nodes) {
    return new Job(
        scene.cluster(),
        7,
        "7",
        Optional.empty(),
        START,
        START + seconds,
        0,
        false,
        false,
        Allocation.parse(tres, HostList.expand(nodes).size()),
        nodes);
  }

  private GpuUsage gpu(Summary summary, String key) {
    return summary.nodes().get("n1").gpus().get(key);
  }

  @Test
  void addsUpNodesAndRestartsButNotAnEarlierAttempt() {
    run(
        "",
        -500,
        -10,
        true,
        "program_cpu_seconds program=old:900",
        "alone_seconds:490",
        "read_bytes channel=nfs:9e9");
    run(
        "",
        0,
        600,
        false,
        "program_cpu_seconds program=python:600",
        "running_thread_seconds:1200",
        "alone_seconds:600",
        "read_bytes channel=nfs:1e9",
        "swap_peak_bytes:7");
    run(
        "",
        600,
        1200,
        true,
        "cpus:4",
        "cpu_seconds:1800",
        "program_cpu_seconds program=python:600",
        "program_cpu_seconds program=gzip:600",
        "program_cpu_seconds program=sh:2",
        "running_thread_seconds:1200",
        "alone_seconds:600",
        "read_bytes channel=nfs:2.001e9",
        "metadata_operations channel=nfs:5000",
        "written_bytes channel=ethernet:3000",
        "written_bytes channel=infiniband:3e14",
        "swap_peak_bytes:5");
    run(
        " instance=n2:9306",
        0,
        1200,
        true,
        "cpus:4",
        "cpu_seconds:2400",
        "program_cpu_seconds program=python:2400",
        "running_thread_seconds:2400");

    Summary summary = scene.summary(job("cpu=8", 1200, "n[1-2]"));

    assertThat(summary.activity())
        .isEqualTo(
            new Activity(
                Map.of("python", 3.0, "gzip", 0.5),
                OptionalDouble.of(4),
                Map.of(
                    Channel.NFS,
                    new Traffic(3e9, 0, 5000),
                    Channel.INFINIBAND,
                    new Traffic(0, 3e14, 0)),
                OptionalDouble.of(0.5)));
    assertThat(summary.activity().programs().keySet()).containsExactly("python", "gzip");
    assertThat(summary.nodes().get("n1").otherMemory()).isEqualTo(new OtherMemory(0, 0, 7));
  }

  @Test
  void someOfItsNodesDoNotPassForAll() {
    run(
        "",
        0,
        120,
        true,
        "cpus:4",
        "cpu_seconds:120",
        "program_cpu_seconds program=a:120",
        "running_thread_seconds:120");
    scene.cgroup("jobid=7 instance=n2:9306");

    assertThat(scene.summary(job("cpu=8", 120, "n[1-2]")).activity()).isEqualTo(Activity.NONE);
  }

  @ParameterizedTest
  @CsvSource({"120, true", "500, false"})
  void faultsAreOfItsOwnCardsEvenIfItCouldNotBeKilled(int lastSeen, boolean ended) {
    scene
        .cgroup("jobid=7")
        .add("nvidia_gpu_duty_cycle jobid=7 minor_number=0", 50)
        .add("nvidia_gpu_duty_cycle jobid=7 minor_number=1", 50);
    run(" gpu=0", -300, -5, true, "gpu_xid_events xid=13:1");
    run(" gpu=0", 0, 60, false, "gpu_xid_events xid=79:1", "gpu_ecc_errors:1");
    run(
        " gpu=0",
        60,
        lastSeen,
        ended,
        "gpu_xid_events xid=48:3",
        "gpu_xid_events xid=79:1",
        "gpu_ecc_errors:2",
        "gpu_remapped_rows:1");
    run(" gpu=1", 0, lastSeen, ended);
    scene.add("jobstats_job_gpu_xid_events jobid=8 gpu=2 xid=31 since=" + START * 1000, 1);

    Summary summary = scene.summary(job("cpu=2,gres/gpu=2", 120, "n1"));

    assertThat(gpu(summary, "0").faults()).isEqualTo(new GpuFaults(List.of(48, 79), 3, 1));
    assertThat(gpu(summary, "1").faults()).isEqualTo(GpuFaults.NONE);
  }

  @Test
  void aGpuThatStopsIsFoundInAnyExportersSamples() {
    scene
        .add("DCGM_FI_DEV_GPU_UTIL hpc_job=7 gpu=0", values(61, i -> i <= 20 ? 90 : 0))
        .add("DCGM_FI_DEV_GPU_UTIL hpc_job=7 gpu=1", values(61, _ -> 100));

    Summary summary = scene.summary(job("gres/gpu=2", 1800, "n1"), "exporters: [dcgm]");

    assertThat(gpu(summary, "0").stoppedAfter()).hasValue(600);
    assertThat(gpu(summary, "1").stoppedAfter()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "nvidia, nvidia_gpu_duty_cycle, nvidia_gpu_power_usage_milliwatts, jobid=7 minor_number=2,"
        + " jobid=8 minor_number=3",
    "nvidia-legacy, nvidia_gpu_duty_cycle, nvidia_gpu_power_usage_milliwatts, minor_number=2,"
        + " minor_number=3",
    "dcgm, DCGM_FI_DEV_GPU_UTIL, DCGM_FI_DEV_POWER_USAGE, hpc_job=7 gpu=2, hpc_job=8 gpu=3"
  })
  void detailsAreOfItsOwnCardsAndTime(
      String exporter, String load, String power, String own, String other) {
    scene
        .add(load + " " + own, 50)
        .add("nvidia_gpu_jobId " + own, 7)
        .add("nvidia_gpu_jobId " + other, 8)
        .addFrom(-30, "busy " + own, 1, 0.02, 0.02, 0.05, 0.02, 0.02, 1)
        .add(power + " " + own, 200, 400, 2_147_483_632, 200, 400)
        .add(load + " " + other, 50)
        .add("busy " + other, 1);

    Summary summary =
        scene.summary(
            job("gres/gpu=1", 120, "n1"),
            "exporters: [" + exporter + "]",
            "gpu_metrics: {SM: {metric: busy}, Top: {metric: busy, operation: max}, Low: {metric:"
                + " busy, operation: min}, Absent: {metric: none},"
                + " Power: {metric: %1$s}, Spread: {metric: %1$s, operation: stddev}}"
                    .formatted(power));

    assertThat(JsonWriter.compact(SummaryJson.write(summary).at("nodes")).replace("\"", ""))
        .isEqualTo(
            "{n1:{gpu_utilization:{2:50},SM:{2:0.026},Power:{2:300},Low:{2:0.02},Spread:{2:100},Top:{2:0.05}}}");
  }

  /** With more nodes, the server thins the samples out. */
  @ParameterizedTest
  @ValueSource(ints = {2, 80})
  void ratesAreTheJobsOnlyWhileItHadItsNodesAlone(int nodes) {
    for (int node = 1; node <= nodes + 1; node++) {
      String labels = " instance=n" + node + ":9306";
      boolean first = node == 1;
      // The last node is that of an earlier attempt.
      scene
          .add("jobstats_job_watched_seconds jobid=7" + labels, 1)
          .add(NodeMetric.NODE_JOBS + labels, values(81, i -> first && i > 50 ? 2 : 1))
          .add(NodeMetric.NODE_READ + " channel=nfs" + labels, values(81, i -> 5e12 + 30e6 * i))
          .add(NodeMetric.NODE_READ + " channel=ethernet" + labels, values(81, i -> 3000.0 * i));
    }
    Job job = job("cpu=1", 2400, "n[1-" + nodes + "]");
    Flow nfs = new Flow(Channel.NFS, Flow.Kind.READ);

    TrafficTimeline all = TrafficTimeline.fetch(scene.prometheus(), job, 10, Optional.empty());
    TrafficTimeline second = TrafficTimeline.fetch(scene.prometheus(), job, 10, Optional.of("n2"));

    assertThat(all.flows()).containsExactly(nfs);
    assertThat(List.of(all.rate(nfs, 2), all.rate(nfs, 8), nodes * second.rate(nfs, 8)))
        .allMatch(rate -> Math.abs(rate - nodes * 1e6) < 1);
    assertThat(List.of(all.isShared(2), all.isShared(8), second.isShared(8)))
        .containsExactly(false, true, false);
  }

  private static double[] values(int count, IntToDoubleFunction value) {
    return IntStream.range(0, count).mapToDouble(value).toArray();
  }
}
