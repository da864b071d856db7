package jobstats.insight.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          #SLURM -t 5^#SBATCH --tasks=2 -vOc3                | | {TIME=5, NTASKS_PER_NODE=2, CPUS_PER_TASK=3, OVERCOMMIT=} | {}
          #SBATCH -t^#SBATCH 5 --extra=x "--mem"=1\\G#2      | | {TIME=5, MEM=1G}       | {}
          #PBS -l walltime=9,pmem=1gb^#SBATCH -t 5           | | {TIME=9}               | {TIME=#PBS}
          go^#PBS -Vq a -lselect=1:mem=4gb                   | | {PARTITION=a, NODES=1, MEM=4gb} | {PARTITION=#PBS, NODES=#PBS, MEM=#PBS}
          #PBS -l walltime=9^#BSUB -M 3000                   | | {MEM_PER_CPU=3000K}    | {MEM_PER_CPU=#BSUB}
          #SBATCH --ignore-pbs^#PBS -l walltime=9            | | {IGNORE_PBS=}          | {}
          #SBATCH -t 5^#PBS -l walltime=9 | SBATCH_TIMELIMIT    | {TIME=7}              | {TIME=SBATCH_TIMELIMIT}
          #SBATCH --mem-per-cpu=1G        | SBATCH_MEM_PER_NODE | {MEM_PER_CPU=1G}      | {}
          """)
  void readsItsSourcesInSbatchsOrder(
      String lines, @Nullable String variable, String values, String overriders) {
    Request request =
        Request.of(
            new BatchScript("#!/bin/sh\n" + lines.replace('^', '\n')),
            variable == null ? Map.of() : Map.of(variable, "7"));

    assertThat(request.values()).hasToString(values);
    assertThat(request.overriders()).hasToString(overriders);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gpu | gpu:3",
        "gpu:a100 | gpu:a100:3",
        "tmp:1,gres/gpu:2080:2,x | tmp:1,gres/gpu:2080:3,x",
        "gpu:a:1,gpu:b:1 | ''",
        "gpumem:4 | ''"
      })
  void changesOnlyTheCountOfGpus(String gres, String expected) {
    assertThat(GpuAsk.of(Option.GRES, gres).map(ask -> ask.with(ask.type(), 3)).orElse(""))
        .isEqualTo(expected);
  }

  /** Work that grew with the square of the size, or a pattern that recursed, would never finish. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~                   | ^
          ~~                   | #SBATCH -t5^
          #SBATCH              | ~ -t5~
          #SBATCH --gres=      | gpu:a
          #SBATCH --gres=gpu:  | 1
          #SBATCH --gres=      | ,
          #SBATCH -J           | '"'
          #SBATCH -            | v
          #SBATCH -n           | 0
          #SBATCH --signal=    | @1
          #PBS -l              | mem
          #GUILT               | ~ ~
          """)
  void takesTheLargestScriptOfAnyShape(String start, String piece) {
    String filling = piece.replace('^', '\n').repeat((BatchScript.MAX_BYTES - 99) / piece.length());
    BatchScript script = new BatchScript("#!/bin/sh\n" + start + filling + "\n#SBATCH -t 9\ngo\n");
    Request request = Request.of(script);

    assertThat(request.gpus(Option.GRES)).isEmpty();
    assertThat(request.count(Option.NTASKS)).isEmpty();
    assertThat(request.signalLead()).isIn(0L, 61L);
    assertThat(script.cpuProfile()).isEmpty();
    assertThat(
            new Revision(script, List.of(new Change(Option.TIME, Optional.of("7"))))
                .text()
                .endsWith("-t 7\ngo\n"))
        .isTrue();
  }
}
