package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.JsonWriter;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Series;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Symptom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the pipeline makes of jobstats-node's own series, beside scraped samples or without any. */
@ParameterizedClass
@EnumSource(MetricsStore.class)
class ExactIT {
  private static final long START = SharedServer.END.getEpochSecond() - 3000;

  private final Scene scene;

  ExactIT(MetricsStore store) {
    scene = new Scene(store, Instant.ofEpochSecond(START));
  }

  /** One stint, between two seconds of the job, with values such as {@code cpu_seconds=4}. */
  private void stint(String labels, int from, int to, boolean ended, String values) {
    String all =
        "last_seen_seconds=%d watched_seconds=%d ended=%d %s"
            .formatted(START + to, to - from, ended ? 1 : 0, values);
    for (String value : all.split(" ", -1)) {
      String[] pair = value.split("=", 2);
      double number = Double.parseDouble(pair[1]);
      scene.addFrom(
          to,
          "jobstats_job_" + pair[0] + " jobid=7 since=" + (START + from) * 1000 + labels,
          number,
          number);
    }
  }

  private Measurement measure(String tres, long seconds) {
    return new Pipeline(scene.prometheus()).measure(List.of(job(tres, seconds, "n1"))).getFirst();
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

  private String json(String tres, long seconds) {
    return JsonWriter.compact(
            SummaryJson.write(Pipelines.measured(measure(tres, seconds)).summary()))
        .replace("\"", "");
  }

  @Test
  void aJobOfSecondsHasASummary() {
    stint(
        "",
        0,
        5,
        true,
        "cpu_seconds=9.5 cpus=2 memory_peak_bytes=300 memory_limit_bytes=4000 oom_kills=1"
            + " io_wait_seconds=2 cpu_wait_seconds=0");
    stint(
        " gpu=1",
        1,
        5,
        true,
        "gpu_busy_seconds=3 gpu_sm_seconds=2 gpu_throttled_seconds=1 memory_peak_bytes=7"
            + " memory_limit_bytes=8");

    assertThat(json("cpu=2,gres/gpu=1", 5))
        .isEqualTo(
            "{nodes:{n1:{total_memory:4000,used_memory:300,total_time:9.5,cpus:2,gpu_total_memory:{1:8},gpu_used_memory:{1:7},"
                + "gpu_utilization:{1:75}}},total_time:5,gpus:1,why:{sm:50,throttled:25,oom_kills:1,io_wait:40}}");
  }

  @ParameterizedTest
  @CsvSource({"27.5, 1, 26.5", "0.5, 0.75, 0"})
  void slurmsOwnCpuTimeIsNotTheJobs(double all, double slurms, String stored) {
    stint("", 0, 14, true, "cpus=2 cpu_seconds=" + all + " slurm_cpu_seconds=" + slurms);

    assertThat(json("cpu=2", 14)).contains("total_time:" + stored + ",cpus:2");
  }

  @Test
  void aRestartLosesNoPeakAndAnotherAttemptAddsNone() {
    scene.cgroup("jobid=7").add("nvidia_gpu_duty_cycle jobid=7 minor_number=0", 0);
    stint("", -300, 1, true, "cpu_seconds=999 memory_peak_bytes=3.9e9");
    stint("", 0, 60, false, "cpu_seconds=100 memory_peak_bytes=3e9");
    stint("", 62, 120, true, "cpu_seconds=230 memory_peak_bytes=2e9");
    stint("", 140, 200, true, "cpu_seconds=999 memory_peak_bytes=3.9e9");
    stint(" gpu=0", 0, 60, false, "gpu_busy_seconds=59");
    stint(" gpu=0", 62, 120, true, "gpu_busy_seconds=0");

    assertThat(json("cpu=2,gres/gpu=1", 120))
        .contains("used_memory:3000000000,total_time:230", "gpu_utilization:{0:50}");
  }

  @Test
  void aPeakFromBeforeARestartLongAgoIsFound() {
    stint("", 0, 100, false, "memory_peak_bytes=3e9");
    stint("", 103, 1200, false, "memory_peak_bytes=1e9");
    stint("", 1203, 2900, true, "cpu_seconds=9 memory_peak_bytes=2e9");

    assertThat(json("cpu=2,mem=4G", 2900))
        .contains("used_memory:3000000000,total_time:9")
        .doesNotContain("incomplete");
  }

  /** As an exporter serves them that does not add them up, or with long pauses between them. */
  @Test
  void theCgroupsOfAllStepsAreAddedUp() {
    for (int from = 0; from < 2900; from += 50) {
      stint("", from, from + 49, true, "cpus=2 cpu_seconds=90 slurm_cpu_seconds=1 oom_kills=1");
    }

    assertThat(json("cpu=2", 2900))
        .contains("total_time:" + 58 * 89 + ",", "oom_kills:58")
        .doesNotContain("incomplete");
  }

  @ParameterizedTest
  @CsvSource({
    // It only seemed to end; it ended; the exporter restarted; and the cgroup went meanwhile.
    "true, 0, 230, 230",
    "true, 0, 110, 290",
    "false, 0, 230, 230",
    "false, 0, 40, 220",
    // The exporter restarted in a step that had used 30 s, after others that had used 150 s.
    "false, 150, 80, 230"
  })
  void aCgroupCountsOnceUnderHoweverManySinces(boolean ended, int carried, int second, int total) {
    stint("", 0, 90, ended, "cpus=2 cpu_seconds=180");
    scene.addFrom(
        90,
        "jobstats_job_carried jobid=7 metric=jobstats_job_cpu_seconds since=" + START * 1000,
        (double) carried);
    stint("", 92, 150, true, "cpus=2 cpu_seconds=" + second);

    assertThat(json("cpu=2", 150)).contains("total_time:" + total + ",");
  }

  @ParameterizedTest
  @CsvSource({"110, false", "125, true"})
  void aPauseBetweenStepsIsTheEndOnlyOnceTheJobIsOver(int absentUntil, boolean last) {
    stint("", 0, 70, true, "cpus=2 cpu_seconds=100 absent_until_seconds=" + (START + absentUntil));

    Measurement.Measured measured = Pipelines.measured(measure("cpu=2", 120));

    assertThat(measured.coverage().last()).isEqualTo(last);
    assertThat(measured.summary().seen().incomplete()).isFalse();
  }

  @Test
  void aNodeWhoseLastStepWasLongBeforeTheEndIsFound() {
    stint("", 0, 2000, true, "cpus=2 cpu_seconds=10");
    stint(" instance=n2:9306", 0, 100, true, "cpus=2 cpu_seconds=190");

    Measurement.Measured measured =
        Pipelines.measured(
            new Pipeline(scene.prometheus())
                .measure(List.of(job("cpu=4", 2000, "n[1-2]")))
                .getFirst());

    assertThat(measured.summary().nodes().get("n2").cpuSeconds()).hasValue(190);
    assertThat(measured.summary().seen().incomplete()).isTrue();
  }

  /** A restart loses what was counted since the last scrape, and can cost the next scrape too. */
  @ParameterizedTest
  @CsvSource({"45, false", "130, true"})
  void aRestartIsForgivenLikeAScrapeThatFailed(int restart, boolean incomplete) {
    int end = restart + 40;
    stint("", 0, 15, false, "cpus=2 cpu_seconds=1");
    stint("", restart, end, true, "cpus=2 cpu_seconds=2");
    stint(" gpu=0", 1, 15, false, "gpu_busy_seconds=2.8");
    stint(" gpu=0", restart, end, true, "gpu_busy_seconds=8");
    scene.cgroup("jobid=7").addFrom(-15, "nvidia_gpu_duty_cycle jobid=7 minor_number=0", 20, 20);

    String json = json("cpu=2,gres/gpu=1", end);

    assertThat(json).contains("gpu_utilization:{0:20}");
    assertThat(json.contains("incomplete")).as(json).isEqualTo(incomplete);
  }

  @ParameterizedTest
  @CsvSource({"110, false, false", "120, true, true", "20, false, true", "400, true, true"})
  void finalValuesAreWaitedForOnlyWhileTheyCanCome(int lastSeen, boolean ended, boolean settled) {
    scene.cgroup("jobid=7");
    stint("", 0, lastSeen, ended, "cpu_seconds=" + 2 * lastSeen);
    Measurement.Measured measured = Pipelines.measured(measure("cpu=2", 120));

    assertThat(measured.coverage().last()).isEqualTo(settled);
    assertThat(measured.summary().nodes().get("n1").cpuSeconds())
        .hasValue(lastSeen == 120 ? 240 : 200);
  }

  @ParameterizedTest
  @CsvSource({
    "n1, -10, true",
    "n1, 20, false",
    "localhost, -10, true",
    "10.0.0.7, 20, false",
    "n2, -900, false"
  })
  void aShortJobWaitsForItsNodesNextScrape(String node, int scraped, boolean early) {
    scene.addFrom(
        scraped - 30,
        NodeMetric.NODE_TIME + " instance=" + node + ":9306",
        (double) (START + scraped - 30),
        (double) (START + scraped));

    assertThat(((Measurement.TooShort) measure("cpu=1", 5)).early()).isEqualTo(early);
  }

  private void scrapedAt(String node, int second) {
    scene.addFrom(
        second - 30,
        NodeMetric.NODE_TIME + " instance=" + node + ":9306",
        (double) (START + second - 30),
        (double) (START + second));
  }

  @ParameterizedTest
  @CsvSource({"n1, false", "n[1-2], true"})
  void itWaitsForAllOfItsOwnNodesAndForNoOther(String nodes, boolean early) {
    scrapedAt("n1", 20);
    scrapedAt("n2", -10);
    if (early) {
      stint("", 0, 5, true, "cpu_seconds=4 cpus=1");
    }
    Job job = job("cpu=2", 5, nodes);

    assertThat(new Pipeline(scene.prometheus()).measure(List.of(job)))
        .containsExactly(new Measurement.TooShort(job, early));
  }

  @Test
  void aScrapeBetweenTwoOfItsQuestionsIsNotMissed() {
    scrapedAt("n1", 20);
    stint("", 0, 5, true, "cpu_seconds=4 cpus=1");
    Metrics server = scene.prometheus();
    AtomicInteger questions = new AtomicInteger();
    Metrics scrapedAfterTheFirst =
        new Metrics() {
          @Override
          public PrometheusConfig config() {
            return server.config();
          }

          @Override
          public List<Series> query(String expression, long time) {
            return questions.getAndIncrement() == 0 ? List.of() : server.query(expression, time);
          }
        };

    assertThat(new Pipeline(scrapedAfterTheFirst).measure(List.of(job("cpu=1", 5, "n1"))))
        .singleElement()
        .isInstanceOf(Measurement.Measured.class);
  }

  /** The job's one GPU has a load of 80%, and an owner in these spans of seconds. */
  @ParameterizedTest
  @CsvSource({
    "120, 0-120, false",
    "120, 0-40, true",
    "120, 70-120, true",
    "300, 0-120 210-300, true",
    "20, 2-20, false",
    "20, 0-5, true",
    "20, 0-4 16-20, true",
    "600, 0-290 310-600, false",
    "600, 0-200 400-600, true"
  })
  void timeWithoutAnOwnerIsFlaggedAndNeverCountsAsIdle(
      int seconds, String owned, boolean incomplete) {
    stint(
        "",
        0,
        seconds,
        true,
        "cpus=2 cpu_seconds=30 memory_peak_bytes=300 memory_limit_bytes=4000");
    for (String span : owned.split(" ", -1)) {
      int from = Integer.parseInt(span.split("-", 2)[0]);
      int to = Integer.parseInt(span.split("-", 2)[1]);
      stint(" gpu=0", from, to, true, "gpu_busy_seconds=" + 0.8 * (to - from));
      double[] loads =
          DoubleStream.generate(() -> 80).limit(Math.max(2, (to - from) / 30 + 1)).toArray();
      scene.addFrom(from, "nvidia_gpu_duty_cycle jobid=7 minor_number=0", loads);
    }
    scene.add("nvidia_gpu_duty_cycle jobid= minor_number=0", 0);

    String json = json("cpu=2,gres/gpu=1", seconds);
    assertThat(json).contains("used_memory:300,total_time:30,", "gpu_utilization:{0:80}");
    assertThat(json.contains("incomplete")).as(json).isEqualTo(incomplete);
  }

  @Test
  void aPauseUnderOneSinceIsNotIdleEither() {
    stint("", 0, 120, true, "cpus=2 cpu_seconds=30");
    Map.of(
            "last_seen_seconds",
            START + 120,
            "ended",
            1L,
            "watched_seconds",
            50L,
            "gpu_busy_seconds",
            40L)
        .forEach(
            (name, value) ->
                scene.addFrom(
                    120,
                    "jobstats_job_" + name + " jobid=7 gpu=0 since=" + START * 1000,
                    (double) value));

    assertThat(json("cpu=2,gres/gpu=1", 120)).contains("gpu_utilization:{0:80}", "incomplete");
  }

  @ParameterizedTest
  @CsvSource({"1, true", "2, true", "1, false"})
  void aGpuThatNeverHadAnOwnerIsAbsentAndWaitedForOnlyAWhile(int gpus, boolean nodeIsFinal) {
    scene.cgroup("jobid=7").add("nvidia_gpu_duty_cycle jobid= minor_number=0", 90);
    scene.add(NodeMetric.OTHER_GPU_LOAD + " jobid=7 gpu=0", 0.9);
    stint("", 0, 120, nodeIsFinal, "cpu_seconds=200");
    if (gpus == 2) {
      stint(" gpu=1", 0, 120, true, "gpu_busy_seconds=60");
    }
    Measurement.Measured measured = Pipelines.measured(measure("cpu=2,gres/gpu=" + gpus, 120));

    NodeUsage node = measured.summary().nodes().get("n1");
    assertThat(node.gpus()).doesNotContainKey("0").hasSize(gpus - 1);
    assertThat(node.cpuSeconds()).hasValue(200);
    assertThat(node.usedMemory()).hasValue(1e9);
    assertThat(measured.summary().seen().incomplete()).isTrue();
    Duration settle = Duration.ofMinutes(2);
    assertThat(measured.settled(Instant.ofEpochSecond(START + 239), settle)).isFalse();
    assertThat(measured.settled(Instant.ofEpochSecond(START + 240), settle)).isEqualTo(nodeIsFinal);
  }

  @ParameterizedTest
  @CsvSource({
    "nvidia, jobid=7 minor_number=0, nvidia_gpu_duty_cycle, nvidia_gpu_sm_util_percent,"
        + " nvidia_gpu_any_tensor_util_percent",
    "dcgm, hpc_job=7 gpu=0, DCGM_FI_DEV_GPU_UTIL, DCGM_FI_PROF_SM_ACTIVE,"
        + " DCGM_FI_PROF_PIPE_TENSOR_ACTIVE"
  })
  void otherExportersGiveActivityToo(
      String exporter, String labels, String load, String sm, String tensor) {
    scene.add(load + " " + labels, 100).add(sm + " " + labels, 0.25).add(tensor + " " + labels, 0);

    assertThat(
            scene
                .summary(scene.job("gres/gpu=1", "n1"), "exporters: [" + exporter + "]")
                .symptoms())
        .isEqualTo(Map.of(Symptom.SM, 25.0, Symptom.TENSOR, 0.0));
  }
}
