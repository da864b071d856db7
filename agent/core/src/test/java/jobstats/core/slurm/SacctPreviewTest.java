package jobstats.core.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jobstats.core.process.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A shell stands in for sacct. The lab's AdviceIT has the real one. */
class SacctPreviewTest {
  private static final SacctOutput OUTPUT =
      new SacctOutput(
          "\u001f|",
          SacctPreview.ordered(
              List.of(Field.JOB_ID, Field.QOS, Field.USER, Field.END, Field.NAME)));

  private final List<String> names = new ArrayList<>();
  @TempDir private Path directory;

  @Test
  void theStartComesBeforeTheRestIsPrinted() {
    assertThat(
            printed(
                "printf '7\\037|99\\037|é\\037'; printf '|'; until [ -e seen ]; do sleep 0.01;"
                    + " done; printf 'u\\037|q\\037|'"))
        .isEqualTo("7\u001f|99\u001f|é\u001f|u\u001f|q\u001f|");
    assertThat(names).containsExactly("é");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "7\u001f|99", "7\u001f|Unknown\u001f|n\u001f|u\u001f|q\u001f|"})
  void onlyAJobThatHasEndedIsShown(String text) {
    assertThat(printed("printf '" + text + "'")).isEqualTo(text);
    assertThat(names).isEmpty();
  }

  @Test
  void aSacctThatCannotLoadTheLibraryRunsWithoutIt() {
    assertThat(
            printed(
                "[ -z \"$LD_PRELOAD\" ] || { echo \"cannot load $LD_PRELOAD\" >&2; exit 1; };"
                    + " printf 7"))
        .isEqualTo("7");
  }

  private String printed(String script) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    new SacctPreview(
            OUTPUT,
            job -> {
              names.add(job.details().name());
              assertThat(directory.resolve("seen").toFile().mkdir()).isTrue();
            })
        .run(
            new Command(
                List.of(
                    "/bin/sh",
                    "-c",
                    "cd \"$0\"; " + script.replace("é", "\\303\\251"),
                    directory.toString()),
                Map.of("PATH", "/usr/bin:/bin"),
                Duration.ofSeconds(30)),
            in -> in.transferTo(all));
    return all.toString(StandardCharsets.UTF_8);
  }
}
