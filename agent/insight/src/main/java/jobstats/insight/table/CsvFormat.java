package jobstats.insight.table;

import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import jobstats.core.csv.CsvWriter;
import jobstats.core.text.FigureUnit;

/** RFC 4180 with one line per row, safe to show in a terminal and to open in a spreadsheet. */
public final class CsvFormat implements Format {
  @Override
  public boolean shows(Column<?> column) {
    return column.inCsv();
  }

  @Override
  public String line(List<Cell> cells) {
    return CsvWriter.text(
        row -> {
          for (Cell cell : cells) {
            switch (cell) {
              case Cell.Unknown _ -> row.text("");
              case Cell.Text(String text) -> row.text(text);
              case Cell.Truth(boolean value) -> row.text(Boolean.toString(value));
              case Cell.Amount(double value, FigureUnit unit, Mark _) ->
                  row.number(unit.forPrograms(value));
            }
          }
          row.endRow();
        });
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, Iterator<String> lines, Footer footer, Writer out)
      throws IOException {
    out.write(line(columns.stream().map(column -> Cell.of(column.name())).toList()));
    while (lines.hasNext()) {
      out.write(lines.next());
    }
  }
}
