package jobstats.insight.table;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.csv.CsvCell;
import jobstats.core.text.FigureUnit;

/** RFC 4180 with one line per row, safe to show in a terminal and to open in a spreadsheet. */
public final class CsvFormat implements Format {
  @Override
  public boolean shows(Column<?> column) {
    return column.inCsv();
  }

  @Override
  public String spell(Cell cell) {
    return switch (cell) {
      case Cell.Unknown _ -> "";
      case Cell.Truth(boolean value) -> Boolean.toString(value);
      case Cell.Amount(double value, FigureUnit unit, String _) -> unit.forPrograms(value);
      case Cell.Text(String text) -> CsvCell.of(text);
    };
  }

  @Override
  public char separator() {
    return ',';
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, List<String> lines, Map<String, Cell> sums, Writer out)
      throws IOException {
    out.write(columns.stream().map(Column::name).collect(Collectors.joining(",", "", "\n")));
    for (String line : lines) {
      out.write(line);
      out.write('\n');
    }
  }
}
