package jobstats.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpanTimeTest {
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2026-03-30T10:20:30.5+02:00[Europe/Berlin]");

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          01.03.26,               2026-01-03T00:00+01:00
          010326,                 2026-01-03T00:00+01:00
          0331,                   2026-03-31T00:00+02:00
          4/1,                    2025-04-01T00:00+02:00
          01/03/25-8:05:09,       2025-01-03T08:05:09+01:00
          2026-03-29T02:30,       2026-03-29T03:30+02:00
          12:10 AM,               2026-03-30T00:10+02:00
          11:00pm,                2026-03-30T23:00+02:00
          noon tomorrow,          2026-03-31T12:00+02:00
          teatime,                2026-03-30T16:00+02:00
          today,                  2026-03-30T00:00+02:00
          now,                    2026-03-30T10:20:30+02:00
          now-3days,              2026-03-27T09:20:30+01:00
          now+90,                 2026-03-30T10:22+02:00
          now-1h30m,              2026-03-30T08:50:30+02:00
          uts1767225600,          2026-01-01T00:00Z
          1767225600,             2026-01-01T00:00Z
          2026-03-01T08:00:00.0Z, 2026-03-01T08:00Z
          2026-03-01 08:00+05:30, 2026-03-01T08:00+05:30
          2026-03-01T08:00-0500,  2026-03-01T08:00-05:00
          """)
  void reads(String text, OffsetDateTime time) {
    assertThat(SpanTime.parse(text, NOW)).isEqualTo(time.toInstant());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "yesterday",
        "13.01.26",
        "01.03.2026",
        "02/30",
        "2026-02-29",
        "24:00",
        "13:00 pm",
        "now-",
        "now-3months",
        "2026-03-01T08:00-05:00",
        "uts5"
      })
  void refuses(String text) {
    assertThatThrownBy(() -> SpanTime.parse(text, NOW))
        .isInstanceOf(WrongUse.class)
        .hasMessageContaining("is not a time");
  }

  @Property(seed = "26")
  void everySpellingOfAMomentGivesThatMoment(
      @ForAll @LongRange(min = 1_400_000_000, max = 2_900_000_000L) long second) {
    ZonedDateTime time =
        Instant.ofEpochSecond(second).atZone(NOW.getZone()).withEarlierOffsetAtOverlap();
    ZonedDateTime sameDay = time.truncatedTo(ChronoUnit.DAYS);

    for (String pattern :
        List.of(
            "yyyy-MM-dd'T'HH:mm:ss",
            "MMddyy-H:mm:ss",
            "M/d/yy-HH:mm:ss",
            "MM.dd.yy h:mm:ss a",
            "MM/dd-HH:mm:ss",
            "hh:mm:ssa",
            "HH:mm:ss MMdd",
            "yyyy-MM-dd HH:mm:ssXXX")) {
      String text = DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time);
      assertThat(SpanTime.parse(text, sameDay)).as(text).isEqualTo(time.toInstant());
    }
  }

  @Property(seed = "26", tries = 5000)
  void anyTextIsATimeOrWrongUse(
      @ForAll
          @Chars({'0', '1', '2', '9', ':', '-', '+', '/', '.', 'T', 'z', ' '})
          @StringLength(max = 12)
          String text) {
    for (String start : List.of("", "now", "uts", "2026-03-01T08:00")) {
      try {
        Instant time = SpanTime.parse(start + text, NOW);
        assertThat(time).isEqualTo(time.truncatedTo(ChronoUnit.SECONDS));
      } catch (WrongUse e) {
        assertThat(e).hasMessageContaining("is not a time");
      }
    }
  }
}
