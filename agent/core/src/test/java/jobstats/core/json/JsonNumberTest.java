package jobstats.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class JsonNumberTest {
  @Property(seed = "3")
  void aDecimalHasTheValueThatJavaGivesIt(
      @ForAll @LongRange(min = -1000, max = 99_999_999_999_999_999L) long digits,
      @ForAll @IntRange(max = 16) int places) {
    String spelling = BigDecimal.valueOf(digits, places).toPlainString();

    assertThat(JsonReader.read(spelling, "it").number()).hasValue(Double.parseDouble(spelling));
  }

  @Test
  void anExponentCounts() {
    assertThat(JsonReader.read("1.5e3", "it").number()).hasValue(1500);
  }
}
