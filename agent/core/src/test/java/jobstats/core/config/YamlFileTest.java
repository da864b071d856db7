package jobstats.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YamlFileTest {
  @Test
  void readsAFileHoweverItWasSaved(@TempDir Path directory) throws IOException {
    String text = "# é\na:\n  b: é\n";
    for (byte[] saved :
        List.of(
            text.getBytes(UTF_8),
            ("\ufeff" + text).getBytes(UTF_8),
            text.getBytes(StandardCharsets.UTF_16),
            ("\ufeff" + text).getBytes(StandardCharsets.UTF_16LE),
            ("# the site’s own\n" + text).getBytes(Charset.forName("windows-1252")),
            text.replace("\n", "\r\n").getBytes(UTF_8),
            ("---\n" + text + "---\n").getBytes(UTF_8))) {
      assertThat(
              YamlFile.read(Files.write(directory.resolve("c.yaml"), saved))
                  .get("a")
                  .get("b")
                  .text())
          .isEqualTo("é");
    }
  }

  @Test
  void keepsTheSpellingOfWhatLooksLikeANumberOrATruth() {
    assertThat(YamlFile.parse("[007, 1.10, no, 1e3, 0x1F, 1_0]", "c").texts())
        .containsExactly("007", "1.10", "no", "1e3", "0x1F", "1_0");
  }

  @Test
  void refusesWhatCouldBeMisread() {
    Map.of(
            "a: 1\na: 2",
            "c:2: a is set twice",
            "a: 1\n---\na: 2",
            "c:3: a second YAML document",
            "a: &x 1\nb: *x",
            "c:2: b is an alias",
            "a:\n  b: 1\n c: 2",
            "c:3: not valid YAML",
            "a:\n\tb: 1",
            "c:2: not valid YAML: found character '\\t(TAB)'",
            "a:\n\u00a0\u00a0b: 1",
            "c:2: this line has a no-break space",
            "[".repeat(40),
            "deeper than 32")
        .forEach(
            (text, reason) ->
                assertThatThrownBy(() -> YamlFile.parse(text, "c"))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining(reason));
  }

  @Test
  void leavesTabsAndNoBreakSpacesInValuesAlone() {
    assertThat(YamlFile.parse("a: \"1\u00a0GB:\tx\"", "c").get("a").text())
        .isEqualTo("1\u00a0GB:\tx");
  }

  @Test
  void readsASoundSectionOfABrokenFile(@TempDir Path directory) throws IOException {
    Path file =
        Files.writeString(directory.resolve("c.yaml"), "a: [\nmail:\n# why\n\n  from: x\nb: }\n");
    assertThat(YamlFile.readSection(file, "mail").get("from").text()).isEqualTo("x");
  }

  @Test
  void refusesAFileOver3Mebibytes(@TempDir Path directory) throws IOException {
    Path file = Files.write(directory.resolve("c.yaml"), new byte[(3 << 20) + 1]);
    assertThatThrownBy(() -> YamlFile.read(file))
        .hasMessageEndingWith("larger than the limit of 3072 KiB");
  }

  @Property(seed = "12", tries = 3000)
  void anyTextIsReadOrRefusedByName(
      @ForAll
          @Chars({
            'a', '1', ':', ' ', '\n', '\t', '-', '[', ']', '{', '}', '"', '\\', 'U', '#', '&', '*',
            '!', '?', '|', '%', ','
          })
          @StringLength(max = 12)
          String text) {
    Throwable thrown =
        org.assertj.core.api.Assertions.catchThrowable(() -> YamlFile.parse(text, "c.yaml"));
    if (thrown != null) {
      assertThat(thrown).isInstanceOf(Failure.class).hasMessageContaining("c.yaml");
    }
  }

  @Test
  void aSyntaxErrorGivesNoAdviceThatDoesNotFit(@TempDir Path directory) throws IOException {
    assertThatThrownBy(() -> YamlFile.parse("```yaml\na: b\n", "c"))
        .hasMessage(
            "c:1: not valid YAML: found character '`' that cannot start any token. Check the"
                + " indentation, quotes and brackets up to this line.");
    for (String json : List.of("{\"a\": NaN}", "// note\n{}")) {
      Path file = Files.writeString(directory.resolve("c.json"), json);
      assertThatThrownBy(() -> YamlFile.readYamlOrJson(file))
          .hasMessageStartingWith(file + ":1: cannot be read: ")
          .hasMessageNotContaining("Feature");
    }
  }
}
