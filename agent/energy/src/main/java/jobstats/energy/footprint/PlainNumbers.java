package jobstats.energy.footprint;

import java.util.Arrays;
import java.util.Optional;

/**
 * Reads a run of plain numbers. The YAML and CSV parsers take microseconds for each, which is
 * seconds for years of hours; they still get everything that is not this plain.
 */
final class PlainNumbers {
  private static final int MAX_DIGITS = 12;

  private PlainNumbers() {}

  /**
   * The numbers from {@code from} up to {@code to}, if nothing but {@code separator} and white
   * space is between them.
   */
  static Optional<double[]> read(String text, int from, int to, char separator) {
    double[] values = new double[(to - from) / 2 + 1];
    int count = 0;
    boolean separated = true;
    for (int at = from; at < to; ) {
      char c = text.charAt(at);
      if (c == separator && !separated) {
        separated = true;
        at++;
      } else if (c == ' ' || (c == '\n' && separator != '\n')) {
        at++;
      } else if (separated && c >= '0' && c <= '9') {
        int first = at;
        long digits = 0;
        long divisor = 0;
        for (; at < to && at - first <= MAX_DIGITS; at++) {
          c = text.charAt(at);
          if (c >= '0' && c <= '9') {
            digits = digits * 10 + (c - '0');
            divisor *= 10;
          } else if (c == '.' && divisor == 0) {
            divisor = 1;
          } else {
            break;
          }
        }
        // In a spreadsheet's file, 1.234 may be a thousand and more.
        if (at - first > MAX_DIGITS || (divisor == 1000 && separator == '\n')) {
          return Optional.empty();
        }
        values[count++] = (double) digits / (double) Math.max(1, divisor);
        separated = false;
      } else {
        return Optional.empty();
      }
    }
    return count == 0 ? Optional.empty() : Optional.of(Arrays.copyOf(values, count));
  }
}
