package jobstats.core.config;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time such as {@code 30s}, {@code 2.5 h} and {@code 1h30m}, up to 100 years. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\G\\s*([0-9.,]{1,30})\\s*([a-z]*)");
  private static final double YEAR = 8766 * 3600;

  private Durations() {}

  /** A bare number is in seconds. */
  public static Optional<Duration> parse(String text) {
    String spelling = text.strip().toLowerCase(Locale.ROOT);
    Matcher part = PART.matcher(spelling);
    double seconds = 0;
    int end = 0;
    while (part.find()) {
      // In 1h30, the 30 is hardly seconds.
      double unit =
          part.group(2).isEmpty() && part.group().length() < spelling.length()
              ? Double.NaN
              : unit(part.group(2));
      seconds += Decimal.parse(part.group(1)).orElse(Double.NaN) * unit;
      end = part.end();
    }
    return end > 0 && end == spelling.length() && seconds <= 100 * YEAR
        ? Optional.of(Duration.ofNanos(Math.round(seconds * 1e9)))
        : Optional.empty();
  }

  private static double unit(String name) {
    return switch (name) {
      case "ms", "millisecond", "milliseconds" -> 0.001;
      case "", "s", "sec", "secs", "second", "seconds" -> 1;
      case "m", "min", "mins", "minute", "minutes" -> 60;
      case "h", "hr", "hrs", "hour", "hours" -> 3600;
      case "d", "day", "days" -> 86_400;
      case "w", "week", "weeks" -> 7 * 86_400;
      case "y", "yr", "year", "years" -> YEAR;
      default -> Double.NaN;
    };
  }

  /** In seconds, for a message. */
  public static String format(Duration duration) {
    return Decimal.plain(duration.toMillis() / 1000.0) + " s";
  }
}
