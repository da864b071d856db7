package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;

class DecimalTest {
  @Test
  void readsWhatIsUnambiguous() {
    Map.of(
            " 1200.5 ",
            1200.5,
            "1,5",
            1.5,
            "0,125",
            0.125,
            "1_000",
            1000.0,
            "1e3",
            1000.0,
            "-.5",
            -0.5)
        .forEach((text, value) -> assertThat(Decimal.parse(text)).as(text).hasValue(value));
    assertThat(List.of("", "1,500", "1.000,5", "NaN", "Infinity", "0x10", "5d", "1e999"))
        .allMatch(text -> Decimal.parse(text).isEmpty());
  }

  @Property(seed = "10")
  void readsWhatItPrints(@ForAll @DoubleRange(min = -1e15, max = 1e15) double number) {
    assertThat(Decimal.parse(Decimal.plain(number))).hasValue(number);
  }
}
