package jobstats.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.cli.Run;
import jobstats.core.process.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManualCommandTest {
  @Test
  void theManPageHasEveryCommandAndItsOptions() {
    assertThat(Run.of("manual", "man").out())
        .startsWith(".TH JOBSTATS 1")
        .contains(
            ".SS jobstats list",
            ".SS jobstats decode",
            "\\fB\\-S\\fR, \\fB\\-\\-starttime\\fR \\fITIME\\fR")
        .containsOnlyOnce("\\fB\\-\\-debug");
  }

  @Test
  void helpIsNeverTakenForRoff() {
    assertThat(ManPage.text(".x \\n -j 'a'")).isEqualTo("\\&.x \\en \\-j \\(aqa\\(aq");
  }

  @ParameterizedTest
  @CsvSource({
    "lis,list",
    "4711 --js,--json",
    "list --form,--format",
    "list --format c,csv",
    "list --by = acc,account",
    "-d manual z,zsh"
  })
  void bashCompletes(String typed, String expected) {
    String script =
        Run.of("manual", "bash").out()
            + "COMP_WORDS=(jobstats "
            + typed
            + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _jobstats; echo \"${COMPREPLY[*]}\"\n";

    assertThat(new Command(List.of("/bin/bash"), Map.of(), Duration.ofSeconds(30)).run(script))
        .isEqualTo(expected + "\n");
  }

  @Test
  void zshGetsTheChoices() {
    assertThat(Run.of("manual", "zsh").out())
        .startsWith("#compdef jobstats\n")
        .contains("'--format=[The default is table.]:value:(table csv json)'");
  }
}
