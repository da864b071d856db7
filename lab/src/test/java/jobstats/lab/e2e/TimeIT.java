package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.cli.command.SpanTime;
import jobstats.cli.command.WrongUse;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A time means to us what it means to the real sacct. */
class TimeIT {
  private static final Pattern WINDOW = Pattern.compile("time window from \\w+ (.{20}) to");
  private static final DateTimeFormatter CTIME =
      DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss yyyy", Locale.US);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "01.03.26",
        "01.03",
        "0103",
        "010326",
        "1231",
        "101",
        "1/3",
        "1/3/",
        "01/03/25",
        "01/03-08:15",
        "01/03/25-8:15:30",
        "2025-06-01",
        "2025-06-1",
        "2025-06-01T08:15",
        "2025-06-01 08:15:30",
        "2025-06-01-08:15",
        "2025-10-05T02:30",
        "8:15",
        "23:59:59",
        "12:00 AM",
        "12:30pm",
        "0:30 PM",
        "8:15 01/03",
        "today",
        "today 8:15",
        "tomorrow",
        "midnight",
        "noon",
        "noon today",
        "01/03 noon",
        "fika",
        "teatime",
        "now",
        "NOW-90",
        "now-3days",
        "now - 2 weeks",
        "now-1hour",
        "now+5minutes",
        "uts1750000000"
      })
  void sacctsSpellingsHaveSacctsMeaning(String text) {
    ZonedDateTime before = ZonedDateTime.now(Lab.ZONE);
    Instant theirs = readBySacct(text).orElseThrow();
    ZonedDateTime after = ZonedDateTime.now(Lab.ZONE);

    assertThat(theirs).isBetween(SpanTime.parse(text, before), SpanTime.parse(text, after));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "now-7d",
        "now-1h30m",
        "2025-6-1",
        "1750000000",
        "2025-06-01T08:15Z",
        "2025-06-01T08:15+02:00",
        "2025-06-01T08:15-0500"
      })
  void ourOtherSpellingsMeanNothingElseToSacct(String text) {
    assertThat(SpanTime.parse(text, ZonedDateTime.now(Lab.ZONE))).isInThePast();
    assertThat(readBySacct(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2025-02-31", "2025-06-01T08:15-05:00", "01/03/00"})
  void whatSacctMisreadsIsRefused(String text) {
    assertThat(readBySacct(text)).isPresent();
    assertThatThrownBy(() -> SpanTime.parse(text, ZonedDateTime.now(Lab.ZONE)))
        .isInstanceOf(WrongUse.class);
  }

  private static Optional<Instant> readBySacct(String text) {
    Run run = lab().run("sacct", "-v", "--name=nothing", "-S", text, "-E", "2037-01-01");
    if (run.err().contains("Invalid time specification")) {
      return Optional.empty();
    }
    Matcher window = WINDOW.matcher(run.err());
    assertThat(window.find()).as(run.err()).isTrue();
    return Optional.of(LocalDateTime.parse(window.group(1), CTIME).atZone(Lab.ZONE).toInstant());
  }
}
