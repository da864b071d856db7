package jobstats.insight.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import jobstats.core.job.JobState;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviserTest {
  private final MadeCluster cluster = new MadeCluster();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -t 180                            | --time=00:40:00 | ''
          -t 180 --signal=B:USR1@3600       | --time=01:45:00 | 01:01:00 before its time limit
          -t 180 --signal=TERM              | --time=00:45:00 | 00:02:00 before its time limit
          -t 180 --signal=TERM@0            | --time=00:40:00 | ''
          -t 90 --signal=B:USR1@3600        | ''              | before its time limit
          -t 40 --signal=B:USR1@3600        | --time=01:45:00 | before its time limit
          -t 180 --time-min=60              | --time=00:40:00 --time-min=00:40:00 | ''
          -t 180^#PBS -l walltime=4:00:00   | ''              | from the #PBS lines, over any #SBATCH line. Its runs call for 00:40:00
          -t 180 --time-min=9 --deadline=noon | ''            | --deadline
          """)
  void timeAllowsForTheSignalAndForWhatOverridesIt(String options, String lines, String remark) {
    Advice advice =
        advise(
            "-c8 " + options,
            run -> {
              run.seconds = 1800;
              run.limit = 10_800;
            });

    assertThat(lines(advice)).isEqualTo(lines);
    assertThat(String.join(" ", advice.sentences())).contains(remark);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          smt | -c1 --mem-per-cpu=4G                              | 2  | 8  | 6   | 1   | ''                                   | 2 | 8
          gone | -c1 --mem-per-cpu=4G                             | 2  | 8  | 6   | 1   | ''                                   | 2 | 8
          smt | -c1 --mem-per-cpu=4G                              | 2  | 8  | 3   | 1   | --mem-per-cpu=2G                     | 2 | 4
          smt | -c16 --mem-per-cpu=1G                             | 16 | 16 | 13  | 1   | --cpus-per-task=1 --mem-per-cpu=8G   | 2 | 16
          smt | -c8 --hint=nomultithread --mem-per-cpu=2G         | 16 | 16 | 13  | 1   | --cpus-per-task=1 --mem-per-cpu=16G  | 2 | 16
          smt,n0 | -c16 --mem=16G                                 | 16 | 16 | 13  | 1   | --cpus-per-task=2                    | 2 | 16
          g   | --gres=gpu:2 --ntasks-per-gpu=2 --mem-per-cpu=1G  | 4  | 4  | 3   | 4   | ''                                   | 4 | 4
          n0  | --mem=16G^#PBS -l nodes=1:ppn=8                   | 8  | 16 | 13  | 2   | ''                                   | 8 | 16
          n0 MaxMemPerCPU=4096 | --mem=40G                        | 10 | 40 | 6   | 4   | --cpus-per-task=5 --mem=8G           | 5 | 8
          n0 Exclusive=NODE | -c8 --mem=16G                       | 64 | 16 | 13  | 1   | ''                                   | 64 | 16
          n0 QoS=sized | -c8 --mem=16G                            | 8  | 16 | 13  | 1   | ''                                   | 8 | 16
          """)
  void startsFromWhatWasAllocated(
      String nodes,
      String options,
      int cpus,
      double gigabytes,
      double peak,
      double busy,
      String lines,
      int cpusThen,
      double gigabytesThen) {
    cluster.partitions = "main Nodes=" + nodes;
    Advice advice =
        advise(
            options,
            run -> {
              run.cores = cpus;
              run.gigabytes = gigabytes;
              run.peak = peak;
              run.busy = new double[] {busy};
              run.gpuLoads = options.contains("gpu") ? new double[] {90, 90} : new double[0];
            });

    assertThat(advice.job().current().cpus()).isEqualTo(cpus);
    assertThat(lines(advice)).isEqualTo(lines);
    assertThat(advice.advised().cpus()).isEqualTo(cpusThen);
    assertThat(advice.advised().bytes()).isEqualTo(gigabytesThen * MadeCluster.GB);
  }

  @Test
  void coresBesideGpusPerTaskComeWithANumberOfTasks() {
    assertThat(
            lines(
                advise(
                    "-N1 --exclusive --gpus-per-task=1 --mem=32G",
                    run -> {
                      run.cores = 64;
                      run.busy = new double[] {3};
                      run.gpuLoads = new double[] {90, 0, 0, 0};
                    })))
        .isEqualTo("no --exclusive --cpus-per-task=4 --ntasks=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          brief  | QoS=seven                                            | 26.05.1 | --time=07:00:00
          over   | QoS=seven                                            | 26.05.1 | --time=07:30:00
          normal | MaxTime=4:00:00; b Nodes=n0                          | 26.05.1 | --partition=b --time=08:00:00
          normal --mincpus=8 | MaxTime=4:00:00; b Nodes=n0              | 26.05.1 | --partition=b --time=08:00:00
          normal --mincpus=8 | MaxTime=4:00:00; b Nodes=smt             | 26.05.1 | ''
          normal -x big | MaxTime=4:00:00; b Nodes=big                  | 26.05.1 | ''
          normal | MaxTime=4:00:00; b Nodes=n0 Exclusive=NODE           | 26.05.1 | ''
          normal | MaxTime=4:00:00; b Nodes=n0 DenyAccounts=science     | 26.05.1 | ''
          normal | MaxTime=4:00:00; b Nodes=n0 DenyAccounts=arts        | 26.05.1 | --partition=b --time=08:00:00
          normal | MaxTime=4:00:00; b Nodes=n0 AllowAccounts=science    | 26.05.1 | --partition=b --time=08:00:00
          normal | MaxTime=4:00:00; b Nodes=n0 AllowAccounts=science    | 22.05.8 | ''
          """)
  void aRiseKeepsToQosAndAccounts(String qos, String partitions, String version, String lines) {
    cluster.partitions = "main Nodes=n0 " + partitions;
    cluster.config = "SLURM_VERSION = " + version;

    assertThat(linesAfterATimeout(qos)).isEqualTo(lines);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          normal | MaxWallPJ=330                            | ''                        | --time=05:30:00
          brief  | MaxWallPJ=330                            | ''                        | --time=06:00:00
          normal | MaxTRESMinsPJ=cpu=2480                   | ''                        | --time=05:10:00
          normal | ''                                       | GrpTRESRunMins=cpu=2560(9) | --time=05:20:00
          normal | ''                                       | MaxWallPJ=300             | --time=08:00:00
          normal | Partition=main MaxWallPJ=240             | ''                        | ''
          normal | Partition=main MaxWallPJ=240;Partition=b | ''                        | --partition=b --time=08:00:00
          normal | MaxWallPJ=240;Partition=b MaxWallPJ=420  | ''                        | --partition=b --time=07:00:00
          """)
  void moreTimeKeepsToTheAssociation(String qos, String user, String parent, String lines) {
    cluster.partitions = "main Nodes=n0; b Nodes=n0";
    cluster.userLimits = user;
    cluster.parentLimits = parent;
    assertThat(linesAfterATimeout(qos)).isEqualTo(lines);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          normal | ''                  | ''                            | --mem=64G
          normal | MaxTRESPJ=mem=36864 | ''                            | --mem=36G
          normal | MaxTRESPN=mem=37888 | ''                            | --mem=37G
          normal | ''                  | GrpTRES=cpu=N(8),mem=38912(0) | --mem=38G
          sized  | MaxTRESPJ=mem=36864 | ''                            | --mem=40G
          each   | ''                  | ''                            | --mem=48G
          wide   | MaxTRESPJ=mem=36864 | ''                            | --mem=54G
          """)
  void moreMemoryKeepsToTheAssociation(String qos, String user, String parent, String lines) {
    cluster.userLimits = user;
    cluster.parentLimits = parent;
    assertThat(lines(advise("-c8 --mem=32G -q " + qos, run -> run.state = JobState.OUT_OF_MEMORY)))
        .isEqualTo(lines);
  }

  @Test
  void aLineThatNamesFewerCpusThanTheJobGetsSaysSo() {
    cluster.partitions = "main Nodes=smt";
    Advice advice = advise("-c7 --mem=32G", run -> run.busy = new double[] {1});
    assertThat(lines(advice)).isEqualTo("--cpus-per-task=1");
    assertThat(advice.namedCpus().get()).isEqualTo(new Advice.NamedCpus(7, 1));
    assertThat(advice.instructions(advice.changes())).contains("It asks for 1 CPU and gets 2,");
    assertThat(advise("-c8 --mem=32G", _ -> {}).rounding()).isEmpty();
  }

  @Test
  void tasksThatComeToShareAGpuAreNamed() {
    Advice advice =
        advise(
            "-N1 --ntasks-per-node=2 --gres=gpu:2 -c4 --mem=32G",
            run -> run.gpuLoads = new double[] {90, 0});

    assertThat(lines(advice)).isEqualTo("--gres=gpu:1");
    assertThat(advice.sentences())
        .anyMatch(words -> words.startsWith("Its 2 tasks are kept, and then share 1 GPU."));
  }

  @Test
  void memoryIsNotCutWhereThatSavesNothing() {
    cluster.partitions = "main Nodes=n0 Exclusive=NODE";
    Advice advice =
        advise(
            "-n4 --mem=32G",
            run -> {
              run.cores = 64;
              run.peak = 1;
            });

    assertThat(advice.changes()).isEmpty();
    assertThat(advice.sentences()).singleElement().asString().contains("saves nothing");
  }

  @Test
  void savedTimeIsCountedFromTheLimitsThatRunsGot() {
    Advice advice =
        advise(
            "-c8 -t 600 --time-min=300",
            run -> {
              run.seconds = 1800;
              run.limit = 18_000;
            });

    assertThat(Savings.of(advice).limitHours())
        .isEqualTo(40 * (18_000 - advice.advised().seconds()) / 3600.0);
  }

  private Advice advise(String options, Consumer<MadeRun> changes) {
    List<PastRun> runs =
        LongStream.range(0, 40)
            .mapToObj(id -> MadeRun.with(changes.andThen(run -> run.id = 10 + id)).run())
            .toList();
    BatchScript script =
        new BatchScript("#!/bin/sh\n#SBATCH " + options.replace('^', '\n') + "\nwork\n");
    Set<Aspect> aspects =
        options.contains("-t ")
            ? EnumSet.of(Aspect.TIME)
            : EnumSet.of(Aspect.MEMORY, Aspect.CORES, Aspect.GPUS);
    return AdvisedJob.of(
            Request.of(script),
            new JobOwner("user1", 7, "physics"),
            () -> "normal",
            new History(runs, 0))
        .advice(aspects, cluster.cluster, GpuCatalogue::builtIn);
  }

  private static String lines(Advice advice) {
    return advice.changes().stream()
        .map(change -> change.word().orElse("no " + change.option().spelling()))
        .collect(Collectors.joining(" "));
  }

  private String linesAfterATimeout(String qos) {
    return lines(
        advise(
            "-c8 --mem=32G -t 240 -q " + qos,
            run -> {
              run.state = JobState.TIMEOUT;
              run.seconds = 14_400;
              run.limit = 14_400;
            }));
  }
}
