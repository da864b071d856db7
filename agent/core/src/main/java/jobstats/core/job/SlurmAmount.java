package jobstats.core.job;

import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts as Slurm prints them, with an optional K, M, G, T or P that counts in 1024s. */
public final class SlurmAmount {
  public static final double MEBIBYTE = 1 << 20;
  private static final String PREFIXES = "KMGTP";

  private static final Pattern CLOCK =
      Pattern.compile("(?:(\\d{1,9})-)?(?:(\\d{1,9}):)?(\\d{1,2}):(\\d{1,2}(?:\\.\\d{1,6})?)");

  private SlurmAmount() {}

  /** A positive count, such as {@code 4} or {@code 1K}. */
  public static OptionalDouble count(String text) {
    return bytes(text, 1);
  }

  /** A positive size, in {@code bareUnit} bytes if it has no letter. Slurm's 0 means unknown. */
  public static OptionalDouble bytes(String text, double bareUnit) {
    int digits = 0;
    int points = 0;
    while (digits < text.length() && isPartOfNumber(text.charAt(digits))) {
      points += text.charAt(digits++) == '.' ? 1 : 0;
    }
    if (digits == points || points > 1 || digits > 20) {
      return OptionalDouble.empty();
    }
    int power =
        digits < text.length()
            ? PREFIXES.indexOf(Character.toUpperCase(text.charAt(digits))) + 1
            : 0;
    double value =
        (points == 0 && digits < 16
                ? (double) Long.parseLong(text, 0, digits, 10)
                : Double.parseDouble(text.substring(0, digits)))
            * (power == 0 ? bareUnit : Math.scalb(1.0, 10 * power));
    // Slurm's markers for "none" and "infinite" are just under 2^64.
    return value > 0 && value < 0x1p62 ? OptionalDouble.of(value) : OptionalDouble.empty();
  }

  /** The amount of {@code key} in a list such as {@code cpu=4,mem=8G}; 0 if it is unknown. */
  public static double in(String list, String key) {
    for (int from = 0, to; from < list.length(); from = to + 1) {
      to = list.indexOf(',', from) < 0 ? list.length() : list.indexOf(',', from);
      if (list.startsWith(key, from) && list.startsWith("=", from + key.length())) {
        return bytes(list.substring(from + key.length() + 1, to), 1).orElse(0);
      }
    }
    return 0;
  }

  private static boolean isPartOfNumber(char c) {
    return (c >= '0' && c <= '9') || c == '.';
  }

  /** A length of time of the form {@code [D-][HH:]MM:SS[.mmm]}. */
  public static OptionalDouble seconds(String text) {
    Matcher time = CLOCK.matcher(text);
    return time.matches()
        ? OptionalDouble.of(
            ((part(time, 1) * 24 + part(time, 2)) * 60 + part(time, 3)) * 60 + part(time, 4))
        : OptionalDouble.empty();
  }

  private static double part(Matcher time, int group) {
    return time.group(group) == null ? 0 : Double.parseDouble(time.group(group));
  }
}
