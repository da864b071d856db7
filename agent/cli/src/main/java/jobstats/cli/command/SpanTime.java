package jobstats.cli.command;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jobstats.core.config.Durations;
import jobstats.core.csv.TimeColumn;
import jobstats.core.fault.Printable;

/** The ends of a span, in sacct's usual spellings and in local time unless they say otherwise. */
public final class SpanTime {
  private SpanTime() {}

  public static long parse(String text, Instant now) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    ZoneId zone = ZoneId.systemDefault();
    if (word.equals("now") || word.matches("now[-+].+")) {
      Optional<Duration> length = Durations.parse(word.equals("now") ? "0" : word.substring(4));
      String problem = Printable.quoted(text) + " is not a time such as now-7days";
      long offset = length.orElseThrow(() -> new WrongUse(problem)).toSeconds();
      return now.getEpochSecond() + (word.startsWith("now-") ? -offset : offset);
    }
    if (word.equals("today")) {
      return LocalDate.ofInstant(now, zone).atStartOfDay(zone).toEpochSecond();
    }
    return new TimeColumn(List.of(word), zone, (_, problem) -> new WrongUse(problem))
        .read()
        .getFirst()
        .getEpochSecond();
  }
}
