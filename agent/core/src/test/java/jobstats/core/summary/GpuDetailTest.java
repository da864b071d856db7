package jobstats.core.summary;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuDetailTest {
  @ParameterizedTest
  @CsvSource({
    "OCC, 0.4, Occupancy, 40%",
    "SM, 40, SM activity, 40",
    "Power, 312345.6, Power, 312 W",
    "Power, 312.3, Power, 312 W",
    "PCIe Recv, 1610612736, PCIe received, 1.5GB/s",
    "Temp, 61.4, Temperature, 61 C",
    "Clock, 1980000, Clock, '1,980,000'",
    "Fan, 0.034, Fan, 0.034",
    "Fan, 0, Fan, 0"
  })
  void spells(String name, double value, String title, String spelling) {
    assertThat(GpuDetail.title(name)).isEqualTo(title);
    assertThat(GpuDetail.spell(name, value)).isEqualTo(spelling);
  }

  @Test
  void aStoredNameCannotDriveTheTerminal() {
    assertThat(GpuDetail.title("a\033[2J")).isEqualTo("a\\x1b[2J");
  }
}
