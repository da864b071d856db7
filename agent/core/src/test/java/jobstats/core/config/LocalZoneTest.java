package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.TimeZone;
import jobstats.core.fault.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalZoneTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Europe/Berlin                        | +01:00 | +02:00
          :Europe/Berlin                       | +01:00 | +02:00
          :/usr/share/zoneinfo/Europe/Berlin   | +01:00 | +02:00
          /usr/share/zoneinfo/Europe/Berlin    | +01:00 | +02:00
          CET-1CEST,M3.5.0,M10.5.0/3           | +01:00 | +02:00
          ACST-9:30ACDT,M10.1.0,M4.1.0/3       | +10:30 | +09:30
          EST5EDT,M3.2.0,M11.1.0               | -05:00 | -04:00
          EST                                  | -05:00 | -05:00
          IST-5:30                             | +05:30 | +05:30
          <-03>3                               | -03:00 | -03:00
          GMT+2                                | -02:00 | -02:00
          UTC0                                 | Z      | Z
          ''                                   | Z      | Z
          """)
  void hasTheOffsetsOfTheCLibrary(String tz, ZoneOffset january, ZoneOffset july) {
    ZoneRules rules = TimeZone.getTimeZone(LocalZone.of(tz)).toZoneId().getRules();

    for (int year = 2015; year <= 2030; year++) {
      assertThat(rules.getOffset(LocalDateTime.of(year, 1, 15, 0, 0))).isEqualTo(january);
      assertThat(rules.getOffset(LocalDateTime.of(year, 7, 15, 0, 0))).isEqualTo(july);
    }
  }

  @Test
  void aLinkIsKnownByItsTargetAndACopyByItsRule(@TempDir Path directory) throws IOException {
    Path berlin = Path.of("/usr/share/zoneinfo/Europe/Berlin");
    Path link = Files.createSymbolicLink(directory.resolve("link"), berlin);
    Path copy = Files.copy(berlin, directory.resolve("copy"));

    assertThat(LocalZone.of(":" + link)).hasToString("Europe/Berlin");
    assertThat(LocalZone.of(":" + copy)).isEqualTo(LocalZone.of("CET-1CEST,M3.5.0,M10.5.0/3"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Europe/Bärlin", "Europe", "PST", "CET-1CEST", "AAA3BBB,J60,J300", ":/dev/zero"})
  void refusesWhatItCannotFollow(String tz) {
    assertThatThrownBy(() -> LocalZone.of(tz))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("such as Europe/Berlin");
  }
}
