package jobstats.insight.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.JobState;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Symptom;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.History;
import jobstats.insight.advice.Kills;
import jobstats.insight.advice.MadeCluster;
import jobstats.insight.advice.MadeRun;
import jobstats.insight.advice.RunHistorySource;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Rule;
import jobstats.insight.script.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What notes say where a job is no plain script, or its runs say otherwise than it does. */
class AdvisedNotesTest {
  private static final String RUN = "0b6f6d3e-4c1f-4a57-9d0e-5f2f4a1c9e77";

  private final MadeCluster cluster = new MadeCluster();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          nf-QC_BWA_(s7)     | sbatch .command.run | `process { errorStrategy = { task.exitStatus in 130..145 || task.exitStatus == Integer.MAX_VALUE ? 'retry' : 'finish' } maxRetries = 3 withName: 'QC[_:]BWA' { memory = { [16.GB * (2 ** (task.attempt - 1)), 250.GB].min() } } }`
          RUN                | sbatch --comment rule_a --mem 32768 --wrap=x | retries: 3 set-resources: - "a:mem_mb=min(16384 * 2 ** (attempt - 1), 256000)"
          RUN                | sbatch --comment rule_a --mem-per-cpu 4096   | retries: 3 set-resources: - "a:mem_mb_per_cpu=min(2048 * 2 ** (attempt - 1), 32000)"
          snakejob.a.3.sh    | sbatch --mem 32768 --wrap=x | set-resources: - "a:mem_mb=16384"
          RUN                | sbatch --wrap=snakemake     | ``
          submitit           | sbatch s.sh         | executor.update_parameters(mem_gb=16)
          dask-worker        | sbatch s.sh         | memory="16384MiB"
          jupyter            | sbatch              | --mem=16G
          """)
  void linesAreInTheToolsOwnForm(String name, String line, String expected) {
    assertThat(
            lines(
                run -> {
                  run.name = name.replace("RUN", RUN);
                  run.line = line;
                  run.peak = 2;
                }))
        .isEqualTo(expected);
  }

  @Test
  void aSessionIsNeverGivenMoreTime() {
    for (JobState state : List.of(JobState.TIMEOUT, JobState.COMPLETED)) {
      MadeRun run = MadeRun.with(one -> one.name = "jupyter");
      run.state = state;
      run.seconds = run.limit;

      assertThat(advice(run).advised().seconds()).isEqualTo(run.limit);
    }
  }

  @ParameterizedTest
  @CsvSource({"140,4150,8700", "140,600,4200", "1,4150,4200"})
  void nextflowsSignalIsATimeout(int code, long seconds, long advised) {
    MadeRun run = MadeRun.with(one -> one.name = "nf-A_(1)");
    run.state = JobState.FAILED;
    run.seconds = seconds;
    run.ending = new Ending(code, false, 0, OptionalLong.empty(), "", "");

    assertThat(advice(run).advised().seconds()).isEqualTo(advised);
  }

  @Test
  void memoryIsNeverCutBelowWhatHasToBeResident() {
    Consumer<MadeRun> small = run -> run.peak = 1;
    IntStream.range(0, 9).forEach(_ -> earlier(small));
    double gb = MadeCluster.GB;

    assertThat(lines(small)).isEqualTo("#SBATCH --mem=2G");
    Map.of(
            new OtherMemory(12 * gb, 0, 0), 15,
            new OtherMemory(9 * gb, 8 * gb, 0), 12,
            new OtherMemory(28 * gb, 0, 0), 32,
            new OtherMemory(2 * gb, 0, gb), 32)
        .forEach(
            (other, advised) ->
                assertThat(
                        advice(MadeRun.with(small.andThen(run -> run.otherMemory = other)))
                            .advised()
                            .bytes())
                    .isEqualTo(advised * gb));
    Advice pressed =
        advice(
            MadeRun.with(small.andThen(run -> run.symptoms = Map.of(Symptom.MEMORY_WAIT, 15.0))));
    assertThat(pressed.advised().bytes()).isEqualTo(32 * gb);
    assertThat(pressed.sentences()).anyMatch(sentence -> sentence.contains("short of memory"));
  }

  @ParameterizedTest
  @CsvSource({"COMPLETED", "TIMEOUT", "OUT_OF_MEMORY"})
  void doubtedRunsGiveNoAdvice(JobState state) {
    Consumer<MadeRun> docker =
        run -> {
          run.state = state;
          run.limit = state == JobState.TIMEOUT ? 3600 : 86_400;
          run.busy = new double[] {0.0001};
          run.peak = 0.02;
          run.gpuLoads = new double[] {95};
        };
    IntStream.range(0, 9).forEach(_ -> earlier(docker));

    assertThat(advice(MadeRun.with(docker)).changes()).isEmpty();
    assertThat(lines(docker)).isEmpty();
  }

  @Test
  void aRunThatDidNotCompleteCutsNoCores() {
    MadeRun run = MadeRun.with(one -> one.busy = new double[] {1});
    run.state = JobState.TIMEOUT;
    run.seconds = run.limit;

    assertThat(advice(run).advised().cpus()).isEqualTo(8);
  }

  @ParameterizedTest
  @CsvSource({"1,25,true", "1,24,false"})
  void aUsersOwnKillsHoldACutOfTimeBack(long killed, long advised, boolean cuts) {
    MadeRun run = MadeRun.with(one -> one.limit = 86_400);
    RunHistorySource past =
        new RunHistorySource() {
          @Override
          public History history(Attempt job) {
            return History.NONE.withKills(() -> new Kills(killed, advised));
          }

          @Override
          public Request request(Attempt job) {
            return Request.UNKNOWN;
          }
        };
    Adviser adviser = new Adviser(past, cluster.adviser().cluster(), GpuCatalogue::builtIn);

    Note note = Notes.of(cluster.diagnosis(run.assessed()), adviser).getFirst();

    assertThat(note.paste()).hasSize(cuts ? 1 : 0);
    assertThat(note.message().contains("held back")).isNotEqualTo(cuts);
    assertThat(note.message().contains("lower limit")).isEqualTo(cuts);
  }

  /** Each rule that gives advice meets each outcome that it can have. */
  @Test
  void noNoteUrgesWhatItsAdviceDoesNotGive() {
    Random random = new Random(28);
    Set<String> seen = new TreeSet<>();
    for (int i = 0; i < 1500; i++) {
      cluster.runs.clear();
      long shape = random.nextLong();
      IntStream.range(0, random.nextInt(4)).forEach(_ -> earlier(run -> vary(run, shape, random)));
      Diagnosis job = cluster.diagnosis(MadeRun.with(run -> vary(run, shape, random)).assessed());
      Set<Aspect> aspects = job.rules().stream().flatMap(Rule::aspects).collect(Collectors.toSet());
      List<Note> notes = Notes.of(job, cluster.adviser());
      for (Rule rule : job.rules().stream().filter(one -> one.advise().isPresent()).toList()) {
        int direction =
            cluster
                .adviser()
                .advise(job, List.of(), aspects)
                .direction(rule.advise().orElseThrow());
        String message =
            notes.stream()
                .filter(note -> note.rule().equals(rule.name()))
                .findAny()
                .orElseThrow()
                .message();
        seen.add(rule.name() + " " + direction);
        if (direction > 0
            || message.matches(".*(for no change|saves nothing|held back|most demanding).*")) {
          assertThat(message)
              .doesNotContainPattern(
                  "(?i)for less lets|for (fewer|one core)|lower limit|smaller GPU");
        }
        if (direction < 0
            || (direction == 0 && message.matches(".*(not support|most there is).*"))) {
          assertThat(message).doesNotContainPattern("(?i)ask for more");
        }
        assertThat(message).doesNotContain("..", " .", "  ");
      }
    }
    assertThat(seen)
        .contains(
            "too_much_memory -1",
            "too_much_memory 0",
            "too_much_memory 1",
            "too_much_time -1",
            "too_much_time 0",
            "too_much_time 1",
            "timeout 0",
            "timeout 1",
            "out_of_memory 0",
            "out_of_memory 1",
            "near_time_limit 1",
            "near_memory_limit 1",
            "serial_program -1",
            "serial_program 0",
            "oom_kill 1",
            "failed_at_full_memory 1",
            "too_many_cores 0",
            "unused_gpu -1",
            "unused_gpu 0",
            "unused_node -1",
            "unused_node 0",
            "starved_gpu 0",
            "starved_gpu 1",
            "low_gpu 0",
            "very_low_gpu 0",
            "low_sm_activity 0");
  }

  @Test
  void otherChoicesStay() {
    assertThat(
            Urging.onlyTowards(
                0, "2 did no work. Set yours up for all, or ask for fewer. Ask for more."))
        .isEqualTo("2 did no work. Set yours up for all.");
    assertThat(
            Urging.onlyTowards(
                0, "Unless that was the plan, ask for more time, or save its state."))
        .isEqualTo("Save its state.");
  }

  /** {@code shape} decides what the script asks for, and {@code random} what a run makes of it. */
  private static void vary(MadeRun run, long shape, Random random) {
    Random script = new Random(shape);
    int nodes = script.nextInt(5) == 0 ? 2 : 1;
    int gpus = script.nextInt(3);
    run.cores = script.nextBoolean() ? 8 : 32;
    run.gigabytes = script.nextBoolean() ? 32 : 250;
    run.limit = script.nextBoolean() ? 14_400 : 86_400;
    run.state =
        List.of(
                JobState.COMPLETED,
                JobState.COMPLETED,
                JobState.TIMEOUT,
                JobState.OUT_OF_MEMORY,
                JobState.FAILED)
            .get(random.nextInt(5));
    run.seconds =
        (long)
            ((double) run.limit
                * (run.state == JobState.TIMEOUT ? 1 : any(random, 0.1, 0.8, 0.97)));
    run.peak = run.gigabytes * any(random, 0.1, 0.8, 0.97);
    run.busy = DoubleStream.generate(() -> any(random, 0, 1, 3, run.cores)).limit(nodes).toArray();
    run.gpuLoads = DoubleStream.generate(() -> any(random, 0, 10, 20, 90)).limit(gpus).toArray();
    run.symptoms =
        gpus > 0 && random.nextInt(4) == 0
            ? Map.of(Symptom.SM, 10.0)
            : random.nextInt(20) == 0 ? Map.of(Symptom.OOM_KILLS, 1.0) : Map.of();
  }

  private static double any(Random random, double... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void earlier(Consumer<MadeRun> changes) {
    cluster.runs.add(
        MadeRun.with(changes.andThen(run -> run.id = 100L + cluster.runs.size())).run());
  }

  private Advice advice(MadeRun run) {
    return cluster.adviser().advise(cluster.diagnosis(run.assessed()), List.of(), Adviser.SAVINGS);
  }

  private String lines(Consumer<MadeRun> changes) {
    return cluster.notes(MadeRun.with(changes).assessed()).stream()
        .flatMap(note -> note.paste().stream())
        .map(String::strip)
        .collect(Collectors.joining(" "));
  }
}
