package jobstats.insight.usage;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Numbers as people read them, the same in every locale. */
public final class Figures {
  private static final List<String> UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB", "EB");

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
    return (time >= 86_400 ? time / 86_400 + "-" : "")
        + twoDigits(time / 3600 % 24)
        + ":"
        + twoDigits(time / 60 % 60)
        + ":"
        + twoDigits(time % 60);
  }

  /** With exactly {@code places} digits after the point. */
  public static String fixed(double value, int places) {
    return BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP).toPlainString();
  }

  /** To one place, which is left out if it is 0. */
  public static String brief(double value) {
    String text = fixed(value, 1);
    return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
  }

  /** Such as {@code 75%}. */
  public static String percent(double percent) {
    return Math.round(percent) + "%";
  }

  /** Such as {@code 1 node} or {@code 2 nodes}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private static String twoDigits(long value) {
    return (value < 10 ? "0" : "") + value;
  }
}
