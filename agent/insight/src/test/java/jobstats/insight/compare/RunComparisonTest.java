package jobstats.insight.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jobstats.core.job.JobState;
import jobstats.core.job.SlurmCounts;
import jobstats.core.summary.Symptom;
import jobstats.insight.advice.MadeRun;
import jobstats.insight.workload.Workload;
import org.junit.jupiter.api.Test;

class RunComparisonTest {
  @Test
  void causesComeBeforeTheirEffects() {
    RunComparison comparison =
        compare(
            run -> {
              run.gpuType = "v100";
              run.gpuLoads = new double[] {40};
              run.symptoms = Map.of(Symptom.IO_WAIT, 30.0);
              run.node = "n9";
            },
            run -> {
              run.gpuType = "a100";
              run.gpuLoads = new double[] {90};
              run.symptoms = Map.of(Symptom.CPU_WAIT, 2.0);
            });
    assertThat(comparison.headline())
        .startsWith("Job 99 took 01:45:00, 75% longer than the median of 6");
    assertThat(comparison.differences())
        .extracting(Contrast::name)
        .containsExactly("gpu_model", "io_wait", "gpu_load_percent", "nodes");
    assertThat(comparison.differences().getFirst().sentence())
        .startsWith("GPU model: v100 in this job, a100 in the other runs.");
  }

  @Test
  void aRunThatFailedEarlyIsNotCalledFast() {
    assertThat(
            compare(
                    run -> {
                      run.seconds = 100;
                      run.state = JobState.FAILED;
                    },
                    _ -> {})
                .headline())
        .startsWith("Job 99 ended as FAILED after 00:01:40, 97% less time than the median");
  }

  @Test
  void whatVariesAnywayIsNoDifference() {
    RunComparison comparison =
        compare(
            run -> {
              run.peak = 20;
              run.line = "sbatch train 99";
            },
            run -> {
              run.peak = 4.0 * (double) run.id;
              run.line = "sbatch train " + run.id;
            });
    assertThat(comparison.differences()).isEmpty();
    assertThat(comparison.remarks())
        .satisfiesExactly(
            first -> assertThat(first).startsWith("Nothing that was measured differs."),
            second -> assertThat(second).startsWith("It used 75% more CPU time"));
  }

  @Test
  void theSameCpuTimeMeansThatItWaited() {
    RunComparison comparison = compare(run -> run.busy = new double[] {8 / 1.75}, _ -> {});
    assertThat(comparison.differences()).extracting(Contrast::name).containsExactly("busy_cores");
    assertThat(comparison.remarks()).singleElement().asString().contains("it waited");
  }

  @Test
  void whatOnlyOneSideHasIsUnknown() {
    RunComparison comparison =
        compare(
            run -> run.symptoms = Map.of(Symptom.CPU_WAIT, 60.0), run -> run.summarised = false);
    assertThat(comparison.differences()).isEmpty();
    assertThat(comparison.remarks())
        .contains("6 runs have no summary, so only what Slurm recorded is compared.");
  }

  @Test
  void aHindranceThatTheOthersMayNotHaveMeasuredIsARemark() {
    RunComparison comparison =
        compare(run -> run.symptoms = Map.of(Symptom.IO_WAIT, 30.0), _ -> {});

    assertThat(comparison.differences()).isEmpty();
    assertThat(comparison.remarks().getFirst())
        .startsWith("I/O pressure: 30% in this job, not known in the other runs.");
    assertThat(comparison.remarks()).noneMatch(remark -> remark.contains("that was measured"));
  }

  @Test
  void theOneRunThatHadAHindranceDoesNotStandForTheRest() {
    RunComparison comparison =
        compare(
            run -> run.symptoms = Map.of(Symptom.CPU_WAIT, 2.0),
            run -> run.symptoms = run.id == 1 ? Map.of(Symptom.IO_WAIT, 30.0) : Map.of());

    assertThat(comparison.differences()).isEmpty();
  }

  @Test
  void throttlingIsUnderOnePercentOnlyOnWatchedGpusOfTheSameKind() {
    assertThat(throttledBeside("a100", Map.of(Symptom.CPU_WAIT, 2.0))).isEqualTo("under 1%");
    assertThat(throttledBeside("mi250x", Map.of(Symptom.CPU_WAIT, 2.0))).isEmpty();
    assertThat(throttledBeside("a100", Map.of(Symptom.SM, 50.0))).isEmpty();
  }

  private static String throttledBeside(String gpuType, Map<Symptom, Double> symptoms) {
    return compare(
            run -> {
              run.gpuType = "a100";
              run.gpuLoads = new double[] {90};
              run.symptoms = Map.of(Symptom.THROTTLED, 45.0);
            },
            run -> {
              run.gpuType = gpuType;
              run.gpuLoads = new double[] {90};
              run.symptoms = symptoms;
            })
        .facts()
        .stream()
        .filter(fact -> fact.name().equals("throttled"))
        .findAny()
        .orElseThrow()
        .others()
        .words();
  }

  @Test
  void moreBytesReadAreNamed() {
    RunComparison comparison =
        RunComparison.of(
            reading(99, 300), List.of(reading(1, 100)), Optional.empty(), List.of(), List.of());
    assertThat(comparison.differences())
        .singleElement()
        .extracting(Contrast::sentence)
        .asString()
        .startsWith("Read: 300GB in this job, 100GB in job 1.");
  }

  private static ComparedRun reading(long id, double gigabytes) {
    return compared(
        MadeRun.with(run -> run.id = id), new SlurmCounts(0, 0, 0, 0, gigabytes * (1 << 30), 1000));
  }

  private static RunComparison compare(Consumer<MadeRun> own, Consumer<MadeRun> earlier) {
    return RunComparison.of(
        run(99, 6300, own),
        IntStream.rangeClosed(1, 6).mapToObj(id -> run(id, 3600, earlier)).toList(),
        Optional.of(new Workload(0, Workload.Kind.SCRIPT, "train")),
        List.of(),
        List.of());
  }

  private static ComparedRun run(long id, long seconds, Consumer<MadeRun> changes) {
    MadeRun run = new MadeRun();
    run.id = id;
    run.seconds = seconds;
    changes.accept(run);
    return compared(run, SlurmCounts.NONE);
  }

  private static ComparedRun compared(MadeRun run, SlurmCounts counts) {
    return new ComparedRun(run.assessed(), counts, Optional.empty(), OptionalDouble.empty());
  }
}
