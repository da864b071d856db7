package jobstats.backfill.undo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jobstats.core.fault.Failure;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndoReaderTest {
  private static final Replacement ONE =
      new Replacement("lab", 4_000_000_000L, 1000, 2000, "a \"b\"\n", "JS1:x");

  @TempDir Path directory;
  private final List<Replacement> found = new ArrayList<>();

  private boolean read(String text) throws IOException {
    return new UndoReader(Files.writeString(directory.resolve("undo"), text)).read(found::addAll);
  }

  @Test
  void readsAFileThatAnEditorSaved() throws IOException {
    assertThat(read("\uFEFF" + ONE.line().replace("\n", "\r\n\r\n") + ONE.line().strip()))
        .isFalse();
    assertThat(found).containsExactly(ONE, ONE);
  }

  @Test
  void skipsALastLineThatACrashCutOff() throws IOException {
    assertThat(read(ONE.line() + ONE.line().substring(0, 20))).isTrue();
    assertThat(found).containsExactly(ONE);
  }

  @Test
  void namesABadLine() {
    assertThatThrownBy(() -> read(ONE.line() + "{}\n"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("line 2");
  }

  @Property(seed = "3")
  void anyCommentSurvives(@ForAll String old) {
    Replacement replacement = new Replacement("lab", 1, 2, 3, old, "JS1:x");

    assertThat(Replacement.parse(replacement.line(), "a line")).isEqualTo(replacement);
  }
}
