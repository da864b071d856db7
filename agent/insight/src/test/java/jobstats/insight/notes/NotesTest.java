package jobstats.insight.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.job.Ending;
import jobstats.core.job.JobState;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.Symptom;
import jobstats.insight.advice.MadeCluster;
import jobstats.insight.advice.MadeRun;
import jobstats.insight.assessment.EndReason;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Request;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotesTest {
  private final MadeCluster cluster = new MadeCluster();

  @Test
  void aGoodJobCostsOnlyTheLookForASlowRun() {
    assertThat(notes("", _ -> {})).isEmpty();
    assertThat(cluster.asked).containsExactly("history");
  }

  @Test
  void memoryIsEnoughForEveryEarlierRun() {
    IntStream.range(0, 39)
        .forEach(
            i ->
                earlier(
                    run -> {
                      run.gigabytes = 64;
                      run.peak = 27 - i * 0.5;
                    }));
    Note note =
        only(
            notes(
                "--mem=64G",
                run -> {
                  run.gigabytes = 64;
                  run.peak = 5;
                }));
    assertThat(note.paste()).containsExactly("#SBATCH --mem=33G");
    assertThat(note.message()).contains("40 runs", "5GB to 27GB", "replaces --mem=64G");
  }

  @Test
  void anEarlierRunCanJustifyTheRequest() {
    earlier(_ -> {});
    assertThat(only(notes("--mem=32G", run -> run.peak = 5)))
        .matches(note -> note.paste().isEmpty() && note.message().contains("call for no change"));
  }

  @Test
  void aKilledRunIsALowerBoundAndIncompleteOnesAreNoEvidence() {
    earlier(
        run -> {
          run.state = JobState.OUT_OF_MEMORY;
          run.gigabytes = 12;
          run.peak = 1;
        });
    IntStream.range(0, 9).forEach(_ -> earlier(run -> run.peak = 2));
    assertThat(lines(notes("", run -> run.peak = 2))).isEqualTo("--mem=24G");

    cluster.runs.clear();
    IntStream.range(0, 9)
        .forEach(
            _ ->
                earlier(
                    run -> {
                      run.peak = 2;
                      run.incomplete = true;
                    }));
    assertThat(lines(notes("", run -> run.peak = 2))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          -c8 --mem=32G;                     90;       2;  8; --mem=16G
          -c8 --mem-per-cpu=4G;              90;       2;  8; --mem-per-cpu=2G
          -c8 --mem-per-gpu=16G --gpus=2;    90 90;    2;  8; --mem-per-gpu=8G
          -c8 --mem=0;                       ;         2;  8; --mem=16G
          -c8 --mem-per-cpu=4G;              ;         28; 1; --cpus-per-task=1 --mem-per-cpu=32G
          -n8;                               ;         28; 1; --ntasks=1 --mem=32G
          -N1 --ntasks-per-node 8 --mem 32G; ;         28; 1; --ntasks-per-node=1
          -c8 --mem=32G --gpus=4;            90 0 0 0; 28; 8; --gpus=1
          -c8 --mem=32G --gres=tmp:1,gpu:a100:4; 90 0 0 0; 28; 8; --gres=tmp:1,gpu:a100:1
          -c8 --mem-per-gpu=8G -G4;          90 0 0 0; 28; 8; --gpus=1 --mem-per-gpu=32G
          -n4 -c2 --mem=32G --gpus-per-task=1; 90 0 0 0; 28; 1; --ntasks=1
          -n4 -c2 --mem=32G --gpus-per-task=1; 90 0 0 0; 28; 4; --ntasks=1 --cpus-per-task=5
          --cpus-per-gpu=2 -G4 --mem=32G;    90 0 0 0; 28; 4; --cpus-per-gpu=5 --gpus=1
          --exclusive --mem=32G -G1;         90 0 0 0; 28; 2; --cpus-per-task=3
          --ntasks-per-gpu=2 -G4 --mem=32G;  90 0 0 0; 28; 8; ''
          """)
  void linesAreInTheJobsOwnOptions(
      String options, @Nullable String loads, double peak, double busy, String expected) {
    List<Note> notes =
        notes(
            options,
            run -> {
              run.gpuLoads =
                  loads == null
                      ? new double[0]
                      : Stream.of(loads.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
              run.peak = peak;
              run.busy = new double[] {busy};
            });
    assertThat(lines(notes)).isEqualTo(expected);
    assertThat(notes.getFirst().message().contains("Remove --exclusive"))
        .isEqualTo(options.contains("exclusive"));
  }

  @Test
  void fewerNodesTakeFewerTasks() {
    assertThat(
            lines(
                notes(
                    "-N4 --ntasks=128 --mem-per-cpu=1G",
                    run -> {
                      run.cores = 32;
                      run.busy = new double[] {32, 0, 0, 0};
                      run.peak = 25;
                    })))
        .isEqualTo("--nodes=1 --ntasks=32");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100 | main Nodes=n0                                  | --mem=200G                 | replaces
          240 | main Nodes=n0                                  | --mem=250G                 | the most there is
          250 | main Nodes=n0                                  | ''                         | the most there is
          100 | main Nodes=n0 MaxMemPerNode=153600             | --mem=150G                 | the most there is
          240 | main Nodes=n0; fat Nodes=big                   | --partition=fat --mem=480G | fat has more
          240 | main Nodes=n0; fat Nodes=big AllowAccounts=bio | --mem=250G                 | the most there is
          240 | other Nodes=n0 RootOnly=YES                    | --mem=480G                 | check them
          """)
  void moreMemoryStaysWithinTheLimits(
      int gigabytes, String partitions, String expected, String words) {
    cluster.partitions = partitions;
    List<Note> notes =
        notes(
            "-c8 --mem=" + gigabytes + "G",
            run -> {
              run.state = JobState.OUT_OF_MEMORY;
              run.gigabytes = gigabytes;
            });
    assertThat(lines(notes)).isEqualTo(expected);
    assertThat(only(notes).message()).contains(words);
  }

  @Test
  void aRequestAboveTheLimitIsNotCalledTheLimit() {
    cluster.partitions = "main Nodes=n0 MaxTime=2:00:00";
    List<Note> notes =
        notes(
            "-c8",
            run -> {
              run.state = JobState.TIMEOUT;
              run.seconds = 5 * 3600 + 20;
              run.limit = 5 * 3600;
            });
    assertThat(only(notes).message())
        .contains("02:00:00 is the most there is for this job, though it asks for 05:00:00.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4  | normal | ''                              | --time=08:00:00
          4  | brief  | ''                              | --time=06:00:00
          24 | normal | ''                              | ''
          24 | normal | ; long Nodes=n0 MaxTime=7-0     | --partition=long --time=2-00:00:00
          """)
  void moreTimeStaysWithinTheLimits(int hours, String qos, String more, String expected) {
    cluster.partitions += more;
    assertThat(
            lines(
                notes(
                    "-c8",
                    run -> {
                      run.state = JobState.TIMEOUT;
                      run.seconds = hours * 3600L + 20;
                      run.limit = hours * 3600L;
                      run.qos = qos;
                    })))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"2,0.98,''", "32,15.7,''", "32,1,serial_program", "32,6,very_low_cpu"})
  void oneThreadOnEachCoreIsNoFault(int threads, double busy, String rule) {
    assertThat(
            rules(
                notes(
                    "",
                    run -> {
                      run.node = "smt";
                      run.cores = threads;
                      run.busy = new double[] {busy};
                    })))
        .isEqualTo(rule);
  }

  @Test
  void aHangIsNeitherSerialNorShortOfTime() {
    OptionalLong hour = OptionalLong.of(3607);
    Consumer<MadeRun> day =
        run -> {
          run.state = JobState.TIMEOUT;
          run.seconds = 86_400;
          run.limit = 86_400;
          run.cores = 24;
          run.busy = new double[] {1};
        };
    for (Consumer<MadeRun> twin :
        List.<Consumer<MadeRun>>of(
            run -> run.idle = new IdleEnd(hour, OptionalLong.empty(), Optional.empty()),
            run -> {
              run.gpuLoads = new double[] {4};
              run.idle = new IdleEnd(hour, hour, Optional.empty());
            },
            run -> {
              run.gpuLoads = new double[] {4};
              run.idle = new IdleEnd(OptionalLong.empty(), hour, Optional.empty());
            },
            run -> {
              run.line = "salloc -c24";
              run.idle = new IdleEnd(hour, OptionalLong.empty(), Optional.empty());
            })) {
      assertThat(only(notes("", day.andThen(twin))))
          .matches(
              note ->
                  note.paste().isEmpty() && note.message().contains("no activity after 01:00:00 "));
    }
  }

  @Test
  void namesTheLikelyCauseOfLowUse() {
    assertThat(
            lines(
                notes(
                    "-c1 -G1 --mem-per-cpu=32G",
                    run -> {
                      run.cores = 1;
                      run.busy = new double[] {1};
                      run.gpuLoads = new double[] {18};
                    })))
        .isEqualTo("--cpus-per-task=4 --mem-per-cpu=8G");
    assertThat(
            lines(
                notes(
                    "-c64 -G1 --mem=32G",
                    run -> {
                      run.cores = 64;
                      run.busy = new double[] {1};
                      run.gpuLoads = new double[] {90};
                    })))
        .isEqualTo("--cpus-per-task=2");
    Map.of(Symptom.SM, "low_sm_activity", Symptom.THROTTLED, "throttled_gpu")
        .forEach(
            (symptom, rule) ->
                assertThat(
                        rules(
                            notes(
                                "",
                                run -> {
                                  run.gpuLoads = new double[] {95};
                                  run.symptoms = Map.of(symptom, 12.0);
                                })))
                    .isEqualTo(rule));
    assertThat(rules(notes("", run -> run.symptoms = Map.of(Symptom.CPU_WAIT, 70.0))))
        .isEqualTo("too_many_threads");
    assertThat(
            rules(
                notes(
                    "",
                    run -> {
                      run.busy = new double[] {1};
                      run.symptoms = Map.of(Symptom.IO_WAIT, 70.0);
                    })))
        .isEqualTo("waiting_for_io");
  }

  @ParameterizedTest
  @CsvSource({"4,10,--gres=gpu:1g.10gb:1", "20,10,--gres=gpu:3g.40gb:1", "38,10,''"})
  void theSmallestSliceThatFits(double gpuPeak, double load, String expected) {
    assertThat(
            lines(
                notes(
                    "-c8 --mem=32G --gres=gpu:a100:1",
                    run -> {
                      run.gpuType = "a100-80gb";
                      run.gpuPeak = gpuPeak;
                      run.gpuLoads = new double[] {load};
                      run.busy = new double[] {2};
                    })))
        .isEqualTo(expected);
  }

  @Test
  void aNarrowEscapeIsWarnedOf() {
    assertThat(
            lines(
                notes(
                    "-c8",
                    run -> {
                      run.peak = 31;
                      run.seconds = 4100;
                    })))
        .isEqualTo("--time=01:45:00 --mem=47G");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "11 | exit code 139 or 11, which sacct prints alike: a command got signal 11 (SIGSEGV",
        "127 | exit code 127: a command was not found; or 255",
        "1 | exit code 1: a command reported an error"
      })
  void saysWhatAnOlderSacctLeavesOpen(int printed, String words) {
    MadeRun run = new MadeRun();
    run.state = JobState.FAILED;
    run.ending = new Ending(printed, true, 0, OptionalLong.empty(), "", "");
    assertThat(EndReason.of(run.assessed().attempt(), _ -> "").orElseThrow()).startsWith(words);
  }

  @ParameterizedTest
  @CsvSource({
    "FAILED,127,0,-1,not found",
    "FAILED,139,0,-1,SIGSEGV",
    "FAILED,0,9,-1,SIGKILL",
    "FAILED,3,0,-1,exit code 3",
    "CANCELLED,0,15,1,'user1, its owner'",
    "CANCELLED,0,15,0,by user0",
    "NODE_FAIL,0,0,-1,node n0 failed",
    "PREEMPTED,0,0,-1,pre-empted"
  })
  void saysWhyItEnded(JobState state, int code, int signal, long canceller, String words) {
    MadeRun run = new MadeRun();
    run.state = state;
    run.ending =
        new Ending(
            code,
            false,
            signal,
            LongStream.of(canceller).filter(uid -> uid >= 0).findAny(),
            "",
            "");
    assertThat(EndReason.of(run.assessed().attempt(), uid -> "user" + uid).orElseThrow())
        .contains(words);
  }

  private void earlier(Consumer<MadeRun> changes) {
    cluster.runs.add(
        MadeRun.with(changes.andThen(run -> run.id = 100L + cluster.runs.size())).run());
  }

  private List<Note> notes(String options, Consumer<MadeRun> changes) {
    cluster.request =
        options.isEmpty()
            ? Request.UNKNOWN
            : Request.of(new BatchScript("#!/bin/sh\n#SBATCH " + options + "\nwork\n"));
    return cluster.notes(MadeRun.with(changes).assessed());
  }

  private static Note only(List<Note> notes) {
    assertThat(notes).hasSize(1);
    return notes.getFirst();
  }

  private static String rules(List<Note> notes) {
    return notes.stream().map(Note::rule).collect(Collectors.joining(" "));
  }

  private static String lines(List<Note> notes) {
    return notes.stream()
        .flatMap(note -> note.paste().stream())
        .map(line -> line.replace("#SBATCH ", ""))
        .collect(Collectors.joining(" "));
  }
}
