package jobstats.core.fault;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PrintableTest {
  @Test
  void spellsOutWhatATerminalWouldObey() {
    assertThat(Printable.of("é\033[2J\r\n" + (char) 0x202e)).isEqualTo("é\\x1b[2J\\r\\n\\u202e");
  }

  @Property(seed = "13")
  void leavesNoControlCharacter(@ForAll String text) {
    assertThat(Printable.of(text)).doesNotContainPattern("\\p{Cc}");
  }
}
