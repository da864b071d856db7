package jobstats.insight.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import jobstats.core.job.Submission;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RevisionTest {
  private static final List<Change> CHANGES =
      List.of(
          new Change(Option.TIME, Optional.of("01:00:00")),
          new Change(Option.MEM, Optional.of("4G")),
          new Change(Option.EXCLUSIVE, Optional.empty()));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~#!/bin/sh^#SBATCH -t 5 --mem='9G' # a -t 7^go~ | #!/bin/sh^#SBATCH -t 01:00:00 --mem=4G # a -t 7^go
          ~#!/bin/sh^#SBATCH -t5^#SBATCH --exclusive^^go^~ | #!/bin/sh^#SBATCH -t01:00:00^#SBATCH --mem=4G^^go^
          ~#!/bin/sh^#SBATCH -J "a -t" --mem 1 --time=2~ | #!/bin/sh^#SBATCH -J "a -t" --mem 4G --time=01:00:00
          ~#!/bin/sh^#SLURM "--time=5" --mem^#SBATCH 1^go~ | #!/bin/sh^#SLURM --time=01:00:00 --mem^#SBATCH 4G^go
          ~#!/bin/sh^#SBATCH --mem=1 -t '5^go^~ | #!/bin/sh^#SBATCH --mem=4G -t 01:00:00^go^
          ~#!/bin/sh^##SBATCH -t5^go^#SBATCH --mem=1^~ | #!/bin/sh^#SBATCH --time=01:00:00^#SBATCH --mem=4G^##SBATCH -t5^go^#SBATCH --mem=1^
          ~#!/bin/sh^#SBATCH --time-min=1 --exclus --mem-bind=x --exclusive=user~ | #!/bin/sh^#SBATCH --time-min=1  --mem-bind=x ^#SBATCH --time=01:00:00^#SBATCH --mem=4G^
          """)
  void changesOnlyTheValues(String script, String expected) {
    for (String lineBreak : List.of("\n", "\r\n")) {
      assertThat(new Revision(new BatchScript(script.replace("^", lineBreak)), CHANGES).text())
          .isEqualTo(expected.replace("^", lineBreak));
    }
  }

  @Test
  void theDiffIsOneThatPatchTakes() {
    assertThat(
            new Revision(
                    new BatchScript("#!/bin/sh\n#SBATCH --exclusive\n#SBATCH -t 5\ngo\n"), CHANGES)
                .diff())
        .containsExactly(
            "@@ -2 +1,0 @@",
            "-#SBATCH --exclusive",
            "@@ -3 +2 @@",
            "-#SBATCH -t 5",
            "+#SBATCH -t 01:00:00",
            "@@ -3,0 +3,1 @@",
            "+#SBATCH --mem=4G");
  }

  @Property(seed = "16", tries = 500)
  void anyScriptKeepsItsBodyAndThenAsksForTheChanges(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> pieces =
        List.of(
            "\n#SBATCH ",
            "\n#SBATCH ",
            "\r\n#SBATCH\t",
            " --mem=1G",
            " -t 5",
            " -t5",
            " -J 'a b'",
            " --exclusive",
            " # \u00e9\u0085",
            "\n",
            "\n#",
            " -N1");
    StringBuilder head = new StringBuilder("#!/bin/sh\n#");
    random
        .ints(random.nextInt(12), 0, pieces.size())
        .forEach(piece -> head.append(pieces.get(piece)));
    String body = "\necho \u00ff\u0000\r\n#SBATCH --mem=2\n";
    BatchScript script = new BatchScript(head + body);

    assertThat(new Revision(script, List.of()).text()).isEqualTo(script.text());
    String revised = new Revision(script, CHANGES).text();
    assertThat(revised).endsWith(body);
    assertThat(Request.of(new BatchScript(revised)).values())
        .containsEntry(Option.MEM, "4G")
        .containsEntry(Option.TIME, "01:00:00")
        .doesNotContainKey(Option.EXCLUSIVE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sbatch --mem-per-cpu=2G job.sh --time 9        | {TIME=5, MEM_PER_CPU=2G}
          /bin/sbatch -n 4 --wrap sort -t 3 --mem=1G     | {NTASKS=4, MEM=1G}
          srun --tasks-per-node=2 --cpus-per-t 3 ls -t   | {NTASKS_PER_NODE=2, CPUS_PER_TASK=3}
          """)
  void theCommandLineBeatsTheScript(String line, String expected) {
    assertThat(
            Request.of(
                    new Submission(0, 0, 0, line, "", 0),
                    () -> Optional.of(new BatchScript("#SBATCH -t5 --mem=9G")))
                .values())
        .hasToString(expected);
  }
}
