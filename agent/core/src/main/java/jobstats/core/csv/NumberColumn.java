package jobstats.core.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import jobstats.core.config.Decimal;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** A column of numbers, whose cells together tell the decimal mark from the thousands mark. */
record NumberColumn(
    List<String> cells, char separator, BiFunction<Integer, String, Failure> error) {
  private static final Pattern MISSING = Pattern.compile("(?i)|-|#?n/?a|nan|null|none");
  private static final Pattern POINT = withMarks("\\.", ",");
  private static final Pattern COMMA = withMarks(",", "\\.");

  private static Pattern withMarks(String decimal, String thousands) {
    return Pattern.compile(
        "[+-]?((\\d{1,30}|[1-9]\\d{0,2}(["
            + thousands
            + " '’]\\d{3}){1,9})("
            + decimal
            + "\\d{0,30})?|"
            + decimal
            + "\\d{1,30})([eE][+-]?\\d{1,2})?");
  }

  List<OptionalDouble> read() {
    // Most files need no weighing of marks, and a year of hours is read at the end of every job.
    if (separator != ';' && cells.stream().allMatch(NumberColumn::isPlain)) {
      return cells.stream().map(cell -> OptionalDouble.of(Double.parseDouble(cell))).toList();
    }
    boolean point = false;
    boolean comma = false;
    for (int row = 0; row < cells.size(); row++) {
      String cell = cells.get(row);
      boolean asPoint = POINT.matcher(cell).matches();
      boolean asComma = COMMA.matcher(cell).matches();
      if (!asPoint && !asComma && !MISSING.matcher(cell).matches()) {
        throw error.apply(row, Printable.quoted(cell) + " is not a number");
      }
      point |= asPoint && !asComma;
      comma |= asComma && !asPoint;
    }
    List<OptionalDouble> numbers = new ArrayList<>();
    for (int row = 0; row < cells.size(); row++) {
      numbers.add(number(row, point, comma));
    }
    return numbers;
  }

  /** {@code point} and {@code comma} say which decimal marks the column is certain to use. */
  private OptionalDouble number(int row, boolean point, boolean comma) {
    String cell = cells.get(row);
    OptionalDouble asPoint =
        POINT.matcher(cell).matches() ? parse(cell.replace(",", "")) : OptionalDouble.empty();
    OptionalDouble asComma =
        COMMA.matcher(cell).matches()
            ? parse(cell.replace(".", "").replace(',', '.'))
            : OptionalDouble.empty();
    if (asPoint.isEmpty() || asComma.isEmpty() || asPoint.equals(asComma)) {
      return asPoint.isPresent() ? asPoint : asComma;
    }
    if (point != comma) {
      return point ? asPoint : asComma;
    }
    // Spreadsheets that group thousands by points separate cells by semicolons.
    if (!point && separator != ';' && !cell.contains(",")) {
      return asPoint;
    }
    throw error.apply(
        row,
        Printable.quoted(cell)
            + " can be "
            + Decimal.plain(asPoint.getAsDouble())
            + " or "
            + Decimal.plain(asComma.getAsDouble())
            + ". Write it with no thousands mark, and with more or fewer than three decimals.");
  }

  private static OptionalDouble parse(String number) {
    return OptionalDouble.of(
        Double.parseDouble(number.replace(" ", "").replace("'", "").replace("’", "")));
  }

  private static boolean isPlain(String cell) {
    return !cell.isEmpty()
        && cell.length() < 30
        && !cell.equals(".")
        && cell.indexOf('.') == cell.lastIndexOf('.')
        && cell.chars().allMatch(c -> c == '.' || (c >= '0' && c <= '9'));
  }
}
