package jobstats.cli.command;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.config.Durations;
import jobstats.core.fault.Printable;

/**
 * The time of -S or -E. Whatever sacct reads has sacct's meaning or is refused. Times in UTC and
 * short units such as {@code now-7d}, which sacct refuses, are read too.
 */
public final class SpanTime {
  private static final String DAY =
      "(?:(?<word>today|tomorrow)|(?<iso>\\d{4}-\\d\\d?-\\d\\d?)"
          + "|(?<month>\\d\\d?+)[./]?(?<day>\\d\\d?+)[./]?(?<year>(?!00)\\d\\d)?)";
  private static final String CLOCK =
      "(?:(?<name>midnight|elevenses|noon|fika|teatime)"
          + "|(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d))? *(?<half>[ap]m)?)";
  private static final List<Pattern> DAY_AND_CLOCK =
      List.of(
          Pattern.compile(DAY + "?(?:(?:^|[-t ]+)" + CLOCK + ")?"),
          Pattern.compile(CLOCK + "[- ]+" + DAY));
  private static final Map<String, Integer> NAMED_HOURS =
      Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
  private static final Pattern FROM_NOW = Pattern.compile("now *(?:([-+])(.+))?");

  /** sacct reads ten digits that start with a month as two dates. */
  private static final Pattern EPOCH = Pattern.compile("uts[1-9]\\d{6,10}|(1[3-9]|2\\d)\\d{8}");

  /** sacct reads the offset in {@code 08:00-05:00} as five in the morning, but refuses -0500. */
  private static final Pattern WITH_OFFSET =
      Pattern.compile("(\\d{4}-.+:\\d\\d)(?:\\.\\d+)? ?(z|utc|\\+\\d\\d(?::?\\d\\d)?|-\\d\\d00)");

  private SpanTime() {}

  /** A time without an offset is in the zone of {@code now}. */
  public static Instant parse(String text, ZonedDateTime now) {
    try {
      return read(text.strip().toLowerCase(Locale.ROOT), now.withNano(0));
    } catch (DateTimeException _) {
      throw new WrongUse(
          Printable.quoted(text)
              + " is not a time. Give one such as 2026-03-01, 2026-03-01T08:00, today, or"
              + " now-1days for a day ago.");
    }
  }

  /** The value of {@code option} in seconds since 1970, if it was given. */
  public static Optional<Long> seconds(Options options, String option, Instant now) {
    return options
        .value(option)
        .map(text -> parse(text, now.atZone(ZoneId.systemDefault())).getEpochSecond());
  }

  private static Instant read(String text, ZonedDateTime now) {
    Matcher fromNow = FROM_NOW.matcher(text);
    if (fromNow.matches()) {
      Duration length =
          Durations.parse(Objects.requireNonNullElse(fromNow.group(2), "0"))
              .orElseThrow(() -> new DateTimeException(text));
      return now.toInstant()
          .plusSeconds("-".equals(fromNow.group(1)) ? -length.toSeconds() : length.toSeconds());
    }
    if (EPOCH.matcher(text).matches()) {
      return Instant.ofEpochSecond(Long.parseLong(text.replace("uts", "")));
    }
    Matcher offset = WITH_OFFSET.matcher(text);
    if (offset.matches()) {
      return local(offset.group(1), now)
          .atZone(ZoneId.of(offset.group(2).toUpperCase(Locale.ROOT)))
          .toInstant();
    }
    return local(text, now).atZone(now.getZone()).toInstant();
  }

  private static LocalDateTime local(String text, ZonedDateTime now) {
    return DAY_AND_CLOCK.stream()
        .map(pattern -> pattern.matcher(text))
        .filter(parts -> !text.isEmpty() && parts.matches())
        .map(parts -> day(parts, now).atTime(clock(parts)))
        .findFirst()
        .orElseThrow(() -> new DateTimeException(text));
  }

  private static LocalDate day(Matcher parts, ZonedDateTime now) {
    if (parts.group("iso") != null) {
      int[] iso =
          Stream.of(parts.group("iso").split("-", -1)).mapToInt(Integer::parseInt).toArray();
      return LocalDate.of(iso[0], iso[1], iso[2]);
    }
    if (parts.group("month") == null) {
      return now.plusHours("tomorrow".equals(parts.group("word")) ? 24 : 0).toLocalDate();
    }
    int month = number(parts, "month");
    // Without a year, a later month is last year's, and a later day of this month is to come.
    int year =
        parts.group("year") != null
            ? 2000 + number(parts, "year")
            : now.getYear() - (month > now.getMonthValue() ? 1 : 0);
    return LocalDate.of(year, month, number(parts, "day"));
  }

  private static LocalTime clock(Matcher parts) {
    String name = parts.group("name");
    int hour = name == null ? number(parts, "hour") : NAMED_HOURS.getOrDefault(name, 0);
    if (parts.group("half") != null) {
      if (hour > 12) {
        throw new DateTimeException(parts.group());
      }
      hour = hour % 12 + (parts.group("half").equals("pm") ? 12 : 0);
    }
    return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"));
  }

  private static int number(Matcher parts, String group) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
  }
}
