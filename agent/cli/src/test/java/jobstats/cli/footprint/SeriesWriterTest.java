package jobstats.cli.footprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeriesWriterTest {

  @ParameterizedTest
  @CsvSource({
    "0,0",
    "900.0000000000001,900",
    "0.25,0.25",
    "1e-15,0.000000000000001",
    "1e21,1000000000000000000000",
    "9.9999999999999,10"
  })
  void writesPlainNumbers(double value, String expected) {
    assertThat(SeriesWriter.spell(value)).isEqualTo(expected);
  }

  @Property(seed = "9", tries = 2000)
  void keepsTwelveDigits(@ForAll long seed) {
    Random random = new Random(seed);
    double value = random.nextDouble() * Math.pow(10, random.nextInt(40) - 20);
    assertThat(SeriesWriter.spell(value)).matches("(0|[1-9]\\d*)(\\.\\d*[1-9])?");
    assertThat(Double.parseDouble(SeriesWriter.spell(value)))
        .isCloseTo(value, within(value * 1e-11));
  }
}
