package jobstats.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZonedDateTime;
import jobstats.core.csv.TimeColumn;
import jobstats.core.fault.Failure;
import jobstats.core.text.Figures;

/** A time that is typed or stands in a file is refused, or can be counted in seconds and shown. */
public final class TimeFuzz {
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2026-03-01T00:00+10:30[Australia/Adelaide]");

  private TimeFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    String text = new String(input, UTF_8);
    unlessRefused(() -> check(SpanTime.parse(text, NOW)));
    unlessRefused(
        () ->
            new TimeColumn(
                    text.lines().toList(), NOW.getZone(), (_, problem) -> new Failure(problem))
                .read()
                .forEach(TimeFuzz::check));
  }

  private static void check(Instant time) {
    assertThat(Figures.minute(time.getEpochSecond(), NOW.getZone())).isNotBlank();
    assertThat(Instant.parse(time.toString())).isEqualTo(time);
  }

  private static void unlessRefused(Runnable reading) {
    try {
      reading.run();
    } catch (Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }
}
