package jobstats.core.csv;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One date and time, as programs and spreadsheets spell them. */
final class TimeSpelling {
  private static final Pattern TIME =
      Pattern.compile(
          "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\\d{1,4}|[a-z]{3,9})([-/. ])"
              + " ?(\\d{1,2}|[a-z]{3,9})[-/.,]? ?(?<=[-/., ])(\\d{1,4})(?:(?:t|,?"
              + " +)(\\d{1,2})(?:[:.](\\d\\d)(?::(\\d\\d)(?:[.,]\\d{1,9})?)?)? ?([ap]m)?)?"
              + " ?(z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?");
  private static final Pattern SERIAL = Pattern.compile("[3-6]\\d{4}([.,]\\d{1,20})?");
  private static final Pattern EPOCH = Pattern.compile("[12]\\d{9}");
  private static final LocalDateTime SERIAL_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();

  private TimeSpelling() {}

  /** {@code dayFirst} settles 01/02/2025, and nothing that is plain without it. */
  static Optional<ZonedDateTime> parse(String text, boolean dayFirst, ZoneId zone) {
    Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
    if (time.matches()) {
      try {
        return Optional.of(
            date(time, dayFirst)
                .atStartOfDay()
                .plus(clock(time))
                .atZone(zone(time.group(9), zone)));
      } catch (DateTimeException | NumberFormatException _) {
        return Optional.empty();
      }
    }
    if (SERIAL.matcher(text).matches()) {
      long minutes = Math.round(Double.parseDouble(text.replace(',', '.')) * 1440);
      return Optional.of(SERIAL_ZERO.plusMinutes(minutes).atZone(zone));
    }
    return EPOCH.matcher(text).matches()
        ? Optional.of(Instant.ofEpochSecond(Long.parseLong(text)).atZone(ZoneOffset.UTC))
        : Optional.empty();
  }

  private static LocalDate date(Matcher time, boolean dayFirst) {
    String first = time.group(1);
    String second = time.group(3);
    String third = time.group(4);
    boolean startsWithWord = Character.isLetter(first.charAt(0));
    if (!startsWithWord && first.length() == 4) {
      return LocalDate.of(Integer.parseInt(first), month(second), Integer.parseInt(third));
    }
    boolean shortYear = third.length() == 2;
    boolean namesMonth = Character.isLetter(second.charAt(0));
    // 25-01-02 could also start with its year.
    if (third.length() % 2 == 1
        || (shortYear && time.group(2).equals("-") && !namesMonth && !startsWithWord)) {
      throw new DateTimeException("no year");
    }
    int year = Integer.parseInt(third) + (shortYear ? 2000 : 0);
    return !startsWithWord && (dayFirst || namesMonth || time.group(2).equals("."))
        ? LocalDate.of(year, month(second), Integer.parseInt(first))
        : LocalDate.of(year, month(first), Integer.parseInt(second));
  }

  private static int month(String word) {
    return Character.isDigit(word.charAt(0))
        ? Integer.parseInt(word)
        : Arrays.stream(Month.values())
            .filter(month -> month.name().toLowerCase(Locale.ROOT).startsWith(word))
            .mapToInt(Month::getValue)
            .findFirst()
            .orElse(0);
  }

  private static Duration clock(Matcher time) {
    int hour = part(time, 5);
    if (time.group(8) != null) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + (time.group(8).equals("pm") ? 12 : 0);
    }
    return hour == 24 && part(time, 6) + part(time, 7) == 0
        ? Duration.ofDays(1)
        : Duration.between(LocalTime.MIDNIGHT, LocalTime.of(hour, part(time, 6), part(time, 7)));
  }

  private static int part(Matcher time, int group) {
    return time.group(group) == null ? 0 : Integer.parseInt(time.group(group));
  }

  private static ZoneId zone(@Nullable String offset, ZoneId fallback) {
    if (offset == null) {
      return fallback;
    }
    return Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset);
  }
}
