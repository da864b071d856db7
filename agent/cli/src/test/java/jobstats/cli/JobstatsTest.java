package jobstats.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import jobstats.cli.command.CommandHelp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class JobstatsTest {
  @Test
  void helpListsTheCommandsAndHasExamples() {
    Run run = Run.of("--help");
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("Examples:", "--json", "decode");
    assertThat(Run.of("decode", "-h").out()).contains("Usage: jobstats decode", "-o admincomment");
  }

  @Test
  void helpSetsTheAdministratorsCommandsApart() {
    assertThat(Run.of("--help").out())
        .containsSubsequence(
            "Commands:", "\n  list ", "Commands for administrators:", "\n  setup ");
  }

  @Test
  void aSynopsisRepeatsOnlyWhatMayBeRepeated() {
    assertThat(Run.of("--help").out()).startsWith("Usage: jobstats [OPTIONS] [JOBID...]\n");
    assertThat(Run.of("tag", "-h").out())
        .startsWith("Usage: jobstats tag [OPTIONS] start|stop NAME\n");
    assertThat(Run.of("advise", "-h").out())
        .startsWith("Usage: jobstats advise [OPTIONS] [SCRIPT]\n");
  }

  @Test
  void anExampleIsNeverWrapped() {
    CommandSpec spec = CommandSpec.create();
    String example = "jobstats usage" + " --by week".repeat(10) + " 100%";
    new CommandHelp(spec).examples(example);

    assertThat(new CommandLine(spec).getUsageMessage()).endsWith("Examples:\n  " + example + "\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lsit",
        "list --top 0",
        "compare",
        "compare 1,2,3",
        "compare x",
        "nodes -S now-1days -E now-2days",
        "advise",
        "advise a.sh -a",
        "--nonsense 7",
        "7;reboot",
        "0",
        "7_",
        "@/etc/passwd",
        "7 -c",
        "worker extra"
      })
  void wrongUseExitsWithTwoAndPointsToTheHelp(String line) {
    Run run = Run.of(line.split(" ", -1));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("--help").hasLineCount(2);
  }

  @Test
  void showsAStackTraceOnlyWhenDebugging(@TempDir Path directory) {
    String missing = directory.resolve("none.yaml").toString();
    Run plain = Run.of("7", "-j", "--config", missing);
    assertThat(plain.status()).isEqualTo(1);
    assertThat(plain.err())
        .isEqualTo("jobstats: cannot read " + missing + ": no such file or directory\n");
    assertThat(Run.of("7", "-jd", "--config", missing).err()).contains("\tat jobstats.");
  }
}
