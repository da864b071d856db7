package jobstats.core.job;

import java.util.Optional;
import java.util.regex.Pattern;

/** The id that Slurm 26.05 names cgroups by: {@code s} and 13 digits of Crockford's base 32. */
public final class Sluid {
  private static final String DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  private static final Pattern FORM = Pattern.compile("s(?!0{13})[" + DIGITS + "]{13}");

  private Sluid() {}

  /** From the job table's unsigned column, where 0 is none. */
  public static Optional<String> of(long bits) {
    if (bits == 0) {
      return Optional.empty();
    }
    StringBuilder text = new StringBuilder("s");
    for (int shift = 60; shift >= 0; shift -= 5) {
      text.append(DIGITS.charAt((int) (bits >>> shift) & 31));
    }
    return Optional.of(text.toString());
  }

  /** From sacct's field, where 0 is none too. */
  public static Optional<String> parse(String text) {
    return !text.isEmpty() && FORM.matcher(text).matches() ? Optional.of(text) : Optional.empty();
  }
}
