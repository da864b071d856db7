package jobstats.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTableTest {
  @Test
  void alignsColumnsWhateverTheirColourAndKeepsTextsOnOneLine() {
    TextTable table =
        new TextTable("l-r")
            .add("name", "gone", "n")
            .add("a\nb", "", "100")
            .addSafe("\u001b[1mc\u001b[0m\tx\t2");

    assertThat(table.lines())
        .containsExactly("name    n", "a\\nb  100", "\u001b[1mc\u001b[0m       2");
  }
}
