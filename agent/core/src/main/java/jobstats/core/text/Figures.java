package jobstats.core.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Numbers as people read them, the same in every locale. */
public final class Figures {
  private static final List<String> UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB", "EB");

  private static final long[] SCALES = {1, 10, 100, 1_000, 10_000, 100_000, 1_000_000};

  private Figures() {}

  /** Such as {@code 1.5GB}, in Slurm's steps of 1024. */
  public static String size(double bytes) {
    double value = bytes;
    int unit = 0;
    while (value >= 1023.95 && unit < UNITS.size() - 1) {
      value /= 1024;
      unit++;
    }
    return brief(value) + UNITS.get(unit);
  }

  /** As Slurm prints and reads it: {@code 01:02:03} or {@code 2-01:02:03}. */
  public static String duration(long seconds) {
    long time = Math.max(0, seconds);
    byte[] clock = {'0', '0', ':', '0', '0', ':', '0', '0'};
    setTwoDigits(clock, 0, time / 3600 % 24);
    setTwoDigits(clock, 3, time / 60 % 60);
    setTwoDigits(clock, 6, time % 60);
    String text = new String(clock, StandardCharsets.ISO_8859_1);
    return time >= 86_400 ? time / 86_400 + "-" + text : text;
  }

  /** With exactly {@code places} digits after the point, at most six. */
  public static String fixed(double value, int places) {
    long scale = SCALES[places];
    if (value < 0 || value * (double) scale >= 1e15) {
      return BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP).toPlainString();
    }
    return scaled(Math.round(value * (double) scale), places);
  }

  /** The digits 1234 with 2 places are {@code 12.34}. A long list has millions of these. */
  public static String scaled(long digits, int places) {
    long rest = digits;
    byte[] text = new byte[Math.max(20, places + 2)];
    int start = text.length;
    for (int place = 0; rest > 0 || place <= places; place++, rest /= 10) {
      if (place == places && places > 0) {
        text[--start] = '.';
      }
      text[--start] = (byte) ('0' + rest % 10);
    }
    return new String(text, start, text.length - start, StandardCharsets.ISO_8859_1);
  }

  /** To so many significant digits, and all that stand before the point. */
  public static String significant(double value, int digits) {
    return Math.abs(value) >= Math.pow(10, digits)
        ? fixed(value, 0)
        : new BigDecimal(value, new MathContext(digits)).stripTrailingZeros().toPlainString();
  }

  /** Three digits, in Wh, kWh or MWh. */
  public static String energy(double kwh) {
    return inThousands(kwh * 1000, List.of("Wh", "kWh", "MWh"));
  }

  /** Three digits, in g, kg or t. */
  public static String mass(double grams) {
    return inThousands(grams, List.of("g", "kg", "t"));
  }

  /** Such as {@code 2026-01-31 08:05}. */
  public static String minute(long epochSecond, ZoneId zone) {
    LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochSecond(epochSecond), zone);
    return time.toLocalDate() + " " + time.toLocalTime().truncatedTo(ChronoUnit.MINUTES);
  }

  /** For programs, such as {@code 2026-01-31T07:05:00Z}. */
  public static String instant(long epochSecond) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            Math.clamp(epochSecond, -62_167_219_200L, 253_402_300_799L), 0, ZoneOffset.UTC);
    // A formatter takes many times as long, and a long list has two of these for each job.
    byte[] text = "0000-00-00T00:00:00Z".getBytes(StandardCharsets.ISO_8859_1);
    setTwoDigits(text, 0, time.getYear() / 100);
    setTwoDigits(text, 2, time.getYear() % 100);
    setTwoDigits(text, 5, time.getMonthValue());
    setTwoDigits(text, 8, time.getDayOfMonth());
    setTwoDigits(text, 11, time.getHour());
    setTwoDigits(text, 14, time.getMinute());
    setTwoDigits(text, 17, time.getSecond());
    return new String(text, StandardCharsets.ISO_8859_1);
  }

  /** To one place, which is left out if it is 0. */
  public static String brief(double value) {
    String text = fixed(value, 1);
    return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
  }

  /** With commas between the thousands, and to three digits or more. */
  public static String amount(double value) {
    return value >= 99.95
        ? fixed(value, 0).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",")
        : fixed(value, value >= 1 ? 1 : 2);
  }

  /** Such as {@code 75%}. */
  public static String percent(double percent) {
    return Math.round(percent) + "%";
  }

  /** Such as {@code 1 node} or {@code 2 nodes}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private static String inThousands(double amount, List<String> units) {
    if (amount > 0 && amount < 0.001) {
      return "under 0.001 " + units.getFirst();
    }
    double value = amount;
    int unit = 0;
    for (; value >= 999.5 && unit < units.size() - 1; unit++) {
      value /= 1000;
    }
    return significant(value, 3) + " " + units.get(unit);
  }

  private static void setTwoDigits(byte[] text, int at, long value) {
    text[at] = (byte) ('0' + value / 10);
    text[at + 1] = (byte) ('0' + value % 10);
  }
}
