package jobstats.insight.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import jobstats.core.job.Ending;
import jobstats.core.job.JobState;
import jobstats.core.job.SlurmCounts;
import jobstats.core.js1.SummaryJson;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.core.summary.Traffic;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.advice.MadeCluster;
import jobstats.insight.advice.MadeRun;
import jobstats.insight.advice.PastRun;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.SummaryLookup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Why a job died, or was slow. */
class CausesTest {
  private static final double GB = 1 << 30;

  private final MadeCluster cluster = new MadeCluster();
  private final MadeRun run = new MadeRun();
  private final Map<String, UnaryOperator<GpuUsage>> gpus = new HashMap<>();
  private OtherMemory other = OtherMemory.NONE;
  private Activity activity = Activity.NONE;

  @Test
  void aGpuThatStopsWhileTheOthersSpinIsAHang() {
    run.state = JobState.TIMEOUT;
    run.limit = run.seconds;
    run.gpuLoads = new double[] {72, 72, 42, 72};
    stop("2", 2520);
    assertThat(rules()).isEqualTo("hung_on_one_gpu");
    assertThat(text())
        .startsWith("GPU 2 on n0 stopped working after 00:42")
        .contains("If the GPUs work on one task", "If they ran separate tasks")
        .doesNotContain("probably", "more time");
    assertThat(job().hang()).contains(new Standstill(2520, true));
    assertThat(job().cpuGrade()).isEqualTo(Grade.GOOD);
    assertThat(PastRun.of(job()).outOfTime()).isFalse();
  }

  @Test
  void separateTasksThatEndEarlyAreNoHang() {
    run.state = JobState.TIMEOUT;
    run.gpuLoads = new double[] {60, 30};
    stop("1", 1800);
    assertThat(rules()).isEqualTo("timeout stopped_gpu");
    run.gpuLoads = new double[] {100, 50, 25};
    stop("2", 900);
    assertThat(rules()).isEqualTo("timeout stopped_gpu");
    assertThat(job().hang()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "FAILED, 81.7, 73.3, 6600, waited_for_one_gpu, 01:50",
    "FAILED, 74, 73.3, 6600, failed_after_gpu_stopped, 01:50",
    "CANCELLED, 93, 27, 2400, waited_for_one_gpu, 00:40",
    "COMPLETED, 93, 27, 2400, stopped_gpu, 00:40"
  })
  void aGpuThatStoppedIsNamedHoweverTheJobEnded(
      JobState state, double others, double own, long after, String rule, String time) {
    run.state = state;
    run.seconds = 7200;
    run.limit = 8400;
    run.gpuLoads = new double[] {others, others, own, others};
    stop("2", after);
    assertThat(rules()).isEqualTo(rule);
    assertThat(text()).startsWith("GPU 2 on n0 stopped working after " + time);
  }

  @Test
  void aGpuThatNeverWorksWhileSeveralSpinMayBeAHang() {
    run.state = JobState.TIMEOUT;
    run.limit = run.seconds;
    run.gpuLoads = new double[] {99, 99, 0, 99};
    assertThat(rules()).isEqualTo("hung_from_start");
    assertThat(text()).startsWith("GPU 2 on n0 never worked");
    assertThat(PastRun.of(job()).outOfTime()).isFalse();
    assertThat(job().cpuGrade()).isEqualTo(Grade.GOOD);
    assertThat(cluster.notes(job().job()).toString()).doesNotContain("--time", "--gres");
    run.gpuLoads = new double[] {99, 0, 0, 0};
    assertThat(rules()).isEqualTo("timeout unused_gpu");
    run.gpuLoads = new double[] {70, 70, 0, 70};
    assertThat(rules()).isEqualTo("timeout unused_gpu");
  }

  @Test
  void aLoaderOnOneOfACoresTwoThreadsIsALoader() {
    run.node = "smt";
    run.cores = 2;
    run.busy = new double[] {1};
    run.gpuLoads = new double[] {32};
    assertThat(rules()).isEqualTo("single_process_loader");
    run.cores = 8;
    run.busy = new double[] {4};
    assertThat(rules()).isEqualTo("starved_gpu");
    assertThat(text()).contains("CPU utilization of 50%").doesNotContain("every core");
  }

  @Test
  void aStragglerIsNamed() {
    run.gpuLoads = new double[] {100, 35, 100, 100};
    assertThat(text())
        .startsWith("GPU 1 on n0 was busy for 35% of the time, and the other GPUs for 100%");
    run.gpuLoads = new double[] {100, 80, 95, 90};
    assertThat(rules()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "79, 0, gpu_hardware_fault, XID 79 (it fell off the bus)",
    "31, 2, gpu_hardware_fault, reported 2 uncorrectable ECC errors.",
    "31, 0, gpu_program_fault, XID 31",
    "999, 0, gpu_unclear_fault, XID 999",
    "45, 0, '', ''"
  })
  void faultsPointAtTheHardwareOrTheProgram(int xid, long ecc, String rule, String words) {
    run.gpuLoads = new double[] {90, 90};
    gpus.put(
        "1",
        gpu ->
            new GpuUsage(
                gpu.totalMemory(),
                gpu.usedMemory(),
                gpu.utilization(),
                OptionalLong.empty(),
                new GpuFaults(List.of(xid), ecc, 0),
                Map.of()));
    assertThat(rules()).isEqualTo(rule);
    assertThat(text()).contains(words);
  }

  @Test
  void aFailureAtFullMemoryIsToldWhichKind() {
    run.state = JobState.FAILED;
    run.gpuLoads = new double[] {90};
    assertThat(rules()).isEmpty();
    run.gpuPeak = 79;
    assertThat(rules()).isEqualTo("failed_at_full_gpu_memory");
    run.gpuPeak = 9;
    run.peak = 10;
    other = new OtherMemory(31.5 * GB, 21.5 * GB, 0);
    assertThat(rules()).isEqualTo("failed_at_full_memory");
    run.symptoms = Map.of(Symptom.OOM_KILLS, 1.0);
    assertThat(rules()).isEqualTo("oom_kill");
  }

  @Test
  void memoryThatIsNeededOrShortIsNotSpare() {
    run.peak = 2;
    assertThat(rules()).isEqualTo("too_much_memory");
    other = new OtherMemory(22 * GB, 0, 0);
    assertThat(rules()).isEmpty();
    assertThat(job().peakMemory()).hasValue(22 * GB);
    other = new OtherMemory(40 * GB, 0, 9 * GB);
    assertThat(rules()).isEqualTo("swapped");
    other = OtherMemory.NONE;
    run.symptoms = Map.of(Symptom.MEMORY_WAIT, 6.0);
    assertThat(rules()).isEmpty();
    run.symptoms = Map.of(Symptom.MEMORY_WAIT, 30.0);
    assertThat(rules()).isEqualTo("waiting_for_memory");
  }

  @Test
  void aBusyGpuWithNoCpuAndNoMemoryIsDoubted() {
    run.cores = 32;
    run.gigabytes = 200;
    run.peak = 0.02;
    run.busy = new double[] {0.0001};
    run.gpuLoads = new double[] {95};
    assertThat(rules()).isEqualTo("doubted_figures");
    assertThat(job().isConclusive()).isFalse();
    assertThat(job().waste()).isEqualTo(Waste.NONE);
    run.peak = 3;
    assertThat(job().isDoubted()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "16, 1, 1, single_process_loader",
    "16, 4, 4, single_process_loader",
    "1, 1, 1, starved_gpu",
    "8, 3, 1, ''"
  })
  void onePeggedCoreForEachWaitingGpuIsALoader(int cores, double busy, int count, String rule) {
    run.cores = cores;
    run.busy = new double[] {busy};
    run.gpuLoads = DoubleStream.generate(() -> 32).limit(count).toArray();
    assertThat(rules()).isEqualTo(rule);
  }

  @ParameterizedTest
  @CsvSource({
    "8, 64, more_threads_than_cores",
    "1, 8, threads_on_few_cores",
    "1, 1, serial_program",
    "8, 8.4, ''"
  })
  void runningThreadsAreSetAgainstCores(double busy, double threads, String rule) {
    run.busy = new double[] {busy};
    activity =
        new Activity(
            Map.of("solver", busy), OptionalDouble.of(threads), Map.of(), OptionalDouble.empty());
    assertThat(rules()).isEqualTo(rule);
  }

  @ParameterizedTest
  @CsvSource({
    "2, NFS, 1, 1, 2000, heavy_metadata very_low_cpu",
    "2, LUSTRE, 1, 300, 5, heavy_file_traffic very_low_cpu",
    "2, NFS, 0.1, 300, 2000, very_low_cpu",
    "2, INFINIBAND, 1, 300, 0, very_low_cpu",
    "8, NFS, 1, 300, 2000, ''"
  })
  void heavyTrafficCountsBesideLowUse(
      double busy,
      Channel channel,
      double alone,
      double megabytes,
      double operations,
      String rules) {
    run.busy = new double[] {busy};
    activity =
        new Activity(
            Map.of(),
            OptionalDouble.empty(),
            Map.of(channel, new Traffic(megabytes * (1 << 20) * 3600, 0, operations * 3600)),
            OptionalDouble.of(alone));
    assertThat(rules()).isEqualTo(rules);
  }

  @ParameterizedTest
  @CsvSource({
    "nf-ALIGN_(a), 140, false, 3630, nextflow_timeout",
    "nf-ALIGN_(a), 12, true, 3680, nextflow_timeout",
    "nf-ALIGN_(a), 140, false, 7200, ''",
    "nf-ALIGN_(a), 1, true, 3630, ''",
    "train, 140, false, 3630, ''"
  })
  void nextflowsWarningNearTheLimitIsATimeout(
      String name, int code, boolean mayLack128, long limit, String rule) {
    run.name = name;
    run.state = JobState.FAILED;
    run.limit = limit;
    run.ending = new Ending(code, mayLack128, 0, OptionalLong.empty(), "", "");
    assertThat(rules()).isEqualTo(rule);
  }

  @Test
  void aSessionNeitherHangsNorNeedsMoreTime() {
    run.line = "salloc -t 60";
    run.limit = run.seconds;
    assertThat(rules()).isEmpty();
    run.state = JobState.TIMEOUT;
    assertThat(rules()).isEmpty();
    run.gpuLoads = new double[] {55};
    run.idle = new IdleEnd(OptionalLong.empty(), OptionalLong.of(1200), Optional.empty());
    assertThat(rules()).isEqualTo("abandoned_gpu");
    assertThat(text()).doesNotContain("hung", "more time");
  }

  private void stop(String number, long after) {
    gpus.put(
        number,
        gpu ->
            new GpuUsage(
                gpu.totalMemory(),
                gpu.usedMemory(),
                gpu.utilization(),
                OptionalLong.of(after),
                GpuFaults.NONE,
                Map.of()));
  }

  private Diagnosis job() {
    Assessment plain = run.assessed();
    Summary old = plain.summary().orElseThrow();
    NodeUsage node = old.nodes().values().iterator().next();
    Map<String, GpuUsage> changed = new TreeMap<>(node.gpus());
    changed.replaceAll((number, gpu) -> gpus.getOrDefault(number, same -> same).apply(gpu));
    Summary summary =
        new Summary(
            Map.of(
                "n0",
                new NodeUsage(
                    node.totalMemory(),
                    node.usedMemory(),
                    node.cpuSeconds(),
                    node.cpus(),
                    changed,
                    other)),
            old.seconds(),
            0,
            old.gpus(),
            old.seen(),
            old.symptoms(),
            old.idle(),
            activity);
    SummaryLookup found =
        new SummaryLookup.Found(SummaryJson.write(summary), summary, Optional.empty());
    return cluster.diagnosis(
        Assessment.of(
            plain.attempt(),
            Map.of(plain.job(), found),
            SlurmCounts.NONE,
            EnergyBill.UNKNOWN,
            true));
  }

  private String rules() {
    return job().rules().stream().map(Rule::name).collect(Collectors.joining(" "));
  }

  private String text() {
    Facts facts = new Facts(job());
    return job().rules().stream()
        .map(rule -> rule.message().fill(facts, same -> same))
        .collect(Collectors.joining(" "));
  }
}
