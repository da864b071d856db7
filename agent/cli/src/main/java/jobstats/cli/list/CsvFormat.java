package jobstats.cli.list;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;

/** RFC 4180 with one line per row, safe to show in a terminal and to open in a spreadsheet. */
final class CsvFormat implements Format {
  @Override
  public String spell(Cell cell) {
    return switch (cell) {
      case Cell.Unknown _ -> "";
      case Cell.Amount(double value, Cell.Unit unit) -> Digits.fixed(value, unit.places());
      case Cell.Text(String text) -> quoted(inert(Printable.of(text)));
    };
  }

  @Override
  public char separator() {
    return ',';
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, List<String> lines, Totals totals, Writer out)
      throws IOException {
    out.write(columns.stream().map(Column::name).collect(Collectors.joining(",", "", "\n")));
    for (String line : lines) {
      out.write(line);
      out.write('\n');
    }
  }

  /** A spreadsheet runs what starts with one of these, even in quotes. */
  private static String inert(String text) {
    String start = text.stripLeading();
    return !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0 ? "'" + text : text;
  }

  private static String quoted(String text) {
    return text.indexOf(',') < 0 && text.indexOf('"') < 0 && text.indexOf(';') < 0
        ? text
        : '"' + text.replace("\"", "\"\"") + '"';
  }
}
