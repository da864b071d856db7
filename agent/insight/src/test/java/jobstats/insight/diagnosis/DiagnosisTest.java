package jobstats.insight.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.job.JobState;
import jobstats.core.summary.IdleEnd;
import jobstats.insight.advice.MadeCluster;
import jobstats.insight.advice.MadeRun;
import jobstats.insight.advice.ResourceRequest;
import jobstats.insight.notes.Note;
import jobstats.insight.notes.Notes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Notes, advice, the cause of waste and the colours agree. */
class DiagnosisTest {
  private static final long HOUR = 3600;
  private final MadeCluster cluster = new MadeCluster();

  @ParameterizedTest
  @CsvSource({
    "40, '', NONE, GOOD",
    "20, low_gpu, LOW_GPU, FAIR",
    "10, very_low_gpu, LOW_GPU, BAD",
    "0, no_gpu_used, UNUSED_GPUS, BAD"
  })
  void aGpuIsWastefulJustWhenItHasANote(double load, String rule, Waste waste, Grade grade) {
    Diagnosis job = gpuAt(load);
    assertThat(rules(job)).isEqualTo(rule);
    assertThat(job.waste()).isEqualTo(waste);
    assertThat(job.gpuGrade()).isEqualTo(grade);
    assertThat(job.cpuGrade()).isEqualTo(Grade.GOOD);
  }

  @Test
  void aSitesRulesDecideTheCauseAndTheColour() {
    configure("low_gpu: {when: {value: gpu_utilization, operator: below, number: 50}}");
    assertThat(gpuAt(40).waste()).isEqualTo(Waste.LOW_GPU);
    assertThat(gpuAt(40).gpuGrade()).isEqualTo(Grade.FAIR);

    configure("low_gpu: {enabled: false}");
    assertThat(gpuAt(20).waste()).isEqualTo(Waste.NONE);

    configure("own: {message: Wide., waste: low_cpu, severity: critical}");
    assertThat(gpuAt(90).waste()).isEqualTo(Waste.LOW_CPU);
    assertThat(gpuAt(90).cpuGrade()).isEqualTo(Grade.BAD);
  }

  @Test
  void aRuleWithoutACauseSilencesThoseOfItsGroupAndIsSilencedToo() {
    String rules =
        "second: {message: B., group: [x, y]}\n  third: {message: C., group: y, waste: low_cpu}";
    configure(rules);
    assertThat(gpuAt(90).waste()).isEqualTo(Waste.NONE);

    configure("first: {message: A., group: x}\n  " + rules);
    assertThat(gpuAt(90).waste()).isEqualTo(Waste.LOW_CPU);
  }

  @Test
  void incompleteDataHasNoCauseAndNoColour() {
    MadeRun run = new MadeRun();
    run.busy = new double[] {0.1};
    run.incomplete = true;
    assertThat(cluster.diagnosis(run.assessed()).waste()).isEqualTo(Waste.NONE);
    assertThat(cluster.diagnosis(run.assessed()).cpuGrade()).isEqualTo(Grade.NONE);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, timeout very_low_gpu",
    "1, 1, hung",
    "1, 4, timeout very_low_gpu",
    "5, 4, hung"
  })
  void aStuckGpuHasHungOnlyIfThePolicyCallsItIdle(double idleLoad, int stuckAt, String rules) {
    cluster.idleLoad = idleLoad;
    MadeRun run = timedOut(4.9);
    run.idle =
        new IdleEnd(
            OptionalLong.of(HOUR),
            stuckAt > 1 ? OptionalLong.empty() : OptionalLong.of(HOUR),
            Optional.of(new IdleEnd.GpuTail(stuckAt, HOUR)));
    assertThat(rules(cluster.diagnosis(run.assessed()))).isEqualTo(rules);
  }

  @Test
  void aGpuThatIsAlwaysUnderThePolicysLoadIsUnused() {
    assertThat(gpuAt(1).waste()).isEqualTo(Waste.LOW_GPU);
    cluster.idleLoad = 1;
    assertThat(gpuAt(1).waste()).isEqualTo(Waste.UNUSED_GPUS);
  }

  @Test
  void gpusIdleFromHour14Of24AreAPossibleHangAndChangeNoLimit() {
    Diagnosis job = gpusIdleFromHour(14);
    assertThat(Notes.of(job, cluster.adviser()))
        .singleElement()
        .matches(note -> note.rule().equals("hung_gpu") && note.paste().isEmpty());
    assertThat(job.waste()).isEqualTo(Waste.STANDSTILL);
    assertThat(advised(job, Aspect.TIME).seconds()).isEqualTo(24 * HOUR);
  }

  @Test
  void aTimeoutThatNoRuleCallsAHangGetsMoreTime() {
    assertThat(Notes.of(gpusIdleFromHour(21), cluster.adviser()))
        .flatMap(Note::paste)
        .containsExactly("#SBATCH --time=2-00:00:00");

    configure("hung_gpu: {enabled: false}");
    assertThat(Notes.of(gpusIdleFromHour(14), cluster.adviser()))
        .flatMap(Note::paste)
        .containsExactly("#SBATCH --time=2-00:00:00");
  }

  @Test
  void slurmsOwnCountsGiveTheReportTheMemoryThatAdviseGives() {
    MadeRun run = new MadeRun();
    run.summarised = false;
    run.gigabytes = 64;
    run.peak = 5;
    run.busy = new double[] {1};
    for (run.id = 1; run.id < 10; run.id++) {
      cluster.runs.add(run.run());
    }
    Diagnosis job = cluster.diagnosis(run.assessed());
    assertThat(advised(job, Aspect.MEMORY).bytes()).isEqualTo(8 * MadeCluster.GB);
    assertThat(rules(job)).isEqualTo("serial_program too_much_memory");
    assertThat(Notes.of(job, cluster.adviser())).flatMap(Note::paste).contains("#SBATCH --mem=8G");

    configure("too_much_memory: {enabled: false}");
    assertThat(cluster.notes(run.assessed())).flatMap(Note::paste).contains("#SBATCH --mem=8G");
  }

  private ResourceRequest advised(Diagnosis job, Aspect aspect) {
    return cluster.adviser().advise(job, List.of(), Set.of(aspect)).advised();
  }

  /** After ten runs that took twelve hours. */
  private Diagnosis gpusIdleFromHour(int hour) {
    cluster.partitions = "main Nodes=n0,g MaxTime=7-0";
    MadeRun run = timedOut(55);
    run.state = JobState.COMPLETED;
    run.seconds = 12 * HOUR;
    for (run.id = 100; run.id < 110; run.id++) {
      cluster.runs.add(run.run());
    }
    run = timedOut(55);
    run.idle = new IdleEnd(OptionalLong.empty(), OptionalLong.of(hour * HOUR), Optional.empty());
    return cluster.diagnosis(run.assessed());
  }

  private static MadeRun timedOut(double gpuLoad) {
    MadeRun run = new MadeRun();
    run.state = JobState.TIMEOUT;
    run.seconds = 24 * HOUR;
    run.limit = 24 * HOUR;
    run.busy = new double[] {4};
    run.gpuLoads = new double[] {gpuLoad};
    return run;
  }

  private Diagnosis gpuAt(double load) {
    MadeRun run = new MadeRun();
    run.busy = new double[] {4};
    run.gpuLoads = new double[] {load};
    return cluster.diagnosis(run.assessed());
  }

  private void configure(String rule) {
    cluster.rules =
        Rules.of(
            Config.of(Optional.empty(), YamlFile.parse("notes:\n  " + rule + "\n", "site.yaml")));
  }

  private static String rules(Diagnosis job) {
    return job.rules().stream().map(Rule::name).collect(Collectors.joining(" "));
  }
}
