package jobstats.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SluidTest {
  @Test
  void spellsAll64Bits() {
    assertThat(Sluid.of(0)).isEmpty();
    assertThat(Sluid.of(32 + 18)).contains("s000000000001J");
    assertThat(Sluid.of(-1)).contains("sFZZZZZZZZZZZZ");
  }

  @Test
  void takesNothingElseFromSacct() {
    assertThat(List.of("", "4711", "s0", "s00000000000IL"))
        .allMatch(text -> Sluid.parse(text).isEmpty());
  }

  @Property(seed = "7")
  void readsWhatItSpells(@ForAll long bits) {
    assertThat(Sluid.of(bits).flatMap(Sluid::parse)).isEqualTo(Sluid.of(bits));
  }
}
