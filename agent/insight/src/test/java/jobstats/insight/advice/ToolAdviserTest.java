package jobstats.insight.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.Workloads;
import org.junit.jupiter.api.Test;

class ToolAdviserTest {
  private final MadeCluster cluster = new MadeCluster();

  @Test
  void aNextflowTaskHasToEndBeforeItsSignal() {
    TaskAdvice task =
        task(
            "nf-SLOW_(s)",
            run -> {
              run.state = JobState.TIMEOUT;
              run.seconds = 60;
              run.limit = 60;
            },
            Optional.empty());

    assertThat(remarks(task)).contains("Slurm can signal the job 00:01:30 before its time limit");
    assertThat(task.settings().minutes().orElseThrow()).isEqualTo(10);
  }

  @Test
  void aSelectorThatReachesAnotherProcessIsDeclined() {
    TaskAdvice task = task("nf-TRIM_(s)", run -> run.peak = 2, Optional.of("QC_TRIM"));

    assertThat(NextflowConfig.of(List.of(task))).doesNotContain("withName");
    assertThat(remarks(task)).contains("to QC_TRIM too. Its runs call for 3GB per node.");
  }

  @Test
  void smallTasksAreNotRaisedToALargeOneThatCompleted() {
    TaskAdvice task =
        task(
            "nf-MIXED_(s)",
            run -> {
              run.peak = run.id == 1 ? 100 : 2;
              run.gigabytes = run.id == 1 ? 128 : 16;
              run.seconds = run.id == 1 ? 40_000 : 1800;
              run.limit = run.id == 1 ? 86_400 : 14_400;
            },
            Optional.empty());

    assertThat(task.settings().isEmpty()).isTrue();
    assertThat(remarks(task))
        .contains("No line is given for memory, as its tasks asked for different");
  }

  @Test
  void aRiseCountsAgainstTheSavingsAndItsRetriesStayWithinTheNode() {
    TaskAdvice task =
        task(
            "nf-my$proc_(s)",
            run -> run.state = run.id == 1 ? JobState.OUT_OF_MEMORY : JobState.COMPLETED,
            Optional.empty());

    assertThat(task.saved().gigabyteHours()).isEqualTo(-320);
    assertThat(NextflowConfig.of(List.of(task)))
        .contains("withName: 'my[$]proc'", "[64.GB * (2 ** (task.attempt - 1)), 250.GB].min()");
  }

  @Test
  void whatAToolCannotSetHasItsTrueReason() {
    assertThat(remarks(task("submitit", run -> run.busy = new double[] {1}, Optional.empty())))
        .contains(
            "only the job's script tells how many tasks share them. Its runs call for 1 core.");
    assertThat(
            remarks(task("nf-A_(s)", run -> run.gpuLoads = new double[] {90, 0}, Optional.empty())))
        .contains("No line is given for GPUs", "Its runs call for 1 GPU.");
    assertThat(remarks(task("dask-worker", run -> run.peak = 4, Optional.empty())))
        .contains("Dask spills to disk above 60% of");
  }

  @Test
  void aRunOnAWholeNodeMayHaveBeenExclusive() {
    String words =
        notes(
            run -> {
              run.cores = 64;
              run.busy = new double[] {1};
            });

    assertThat(words).contains("Remove any --exclusive");
    assertThat(notes(run -> run.busy = new double[] {1})).doesNotContain("--exclusive");
  }

  @Test
  void oneCoreIsNotUrgedAboveALineForTwo() {
    cluster.partitions = "main Nodes=smt";

    assertThat(
            notes(
                run -> {
                  run.name = "nf-A_(s)";
                  run.busy = new double[] {1};
                }))
        .contains("ask for fewer cores", "cpus = 2");
  }

  private String notes(Consumer<MadeRun> changes) {
    return cluster.notes(MadeRun.with(changes).assessed()).stream()
        .map(note -> note.message() + note.paste())
        .collect(Collectors.joining(" "));
  }

  private static String remarks(TaskAdvice task) {
    return String.join(" ", task.advice().sentences());
  }

  private TaskAdvice task(String name, Consumer<MadeRun> changes, Optional<String> namesake) {
    List<MadeRun> runs =
        LongStream.rangeClosed(1, 10)
            .mapToObj(
                id ->
                    MadeRun.with(
                        run -> {
                          run.id = id;
                          run.name = name;
                          changes.accept(run);
                        }))
            .toList();
    Attempt latest = runs.getLast().assessed().attempt();
    History history =
        new History(runs.stream().map(MadeRun::run).toList(), 0).withNamesake(namesake);
    return TaskAdvice.of(
        Workloads.BUILT_IN.of(latest.details()).orElse(new Workload(0, Workload.Kind.SCRIPT, name)),
        latest.details(),
        Adviser.onTasks(new WorkloadRuns(latest, history), cluster.cluster));
  }
}
