package jobstats.core.config;

import java.math.BigDecimal;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Decimal numbers as people write them. */
public final class Decimal {
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][+-]?\\d{1,2})?");

  /** A comma that cannot be a thousands separator: 1,5 and 0,125, but not 1,500. */
  private static final Pattern COMMA =
      Pattern.compile("[+-]?(\\d+,(\\d{1,2}|\\d{4,})|0,\\d{3}|\\d{4,},\\d{3})");

  private Decimal() {}

  /** The number, unless the text is none or is ambiguous. */
  public static OptionalDouble parse(String text) {
    String number = text.strip().replace("_", "");
    if (number.indexOf(',') >= 0 && COMMA.matcher(number).matches()) {
      number = number.replace(',', '.');
    }
    return PLAIN.matcher(number).matches()
        ? OptionalDouble.of(Double.parseDouble(number))
        : OptionalDouble.empty();
  }

  /** The number with no exponent and no trailing zeros. */
  public static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
