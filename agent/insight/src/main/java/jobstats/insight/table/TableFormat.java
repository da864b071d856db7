package jobstats.insight.table;

import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.TextTable;

/** Aligned columns and a line of totals, for people. Columns with nothing to tell are left out. */
public final class TableFormat implements Format {
  private static final String UNKNOWN = "-";
  private static final int LONGEST_TEXT = 40;

  @Override
  public boolean isForPeople() {
    return true;
  }

  @Override
  public boolean shows(Column<?> column) {
    return !column.heading().isEmpty();
  }

  @Override
  public String spell(Cell cell) {
    return switch (cell) {
      case Cell.Unknown _ -> UNKNOWN;
      case Cell.Truth(boolean value) -> value ? "yes" : "no";
      case Cell.Text(String text) ->
          text.isEmpty() ? UNKNOWN : Printable.excerpt(text, LONGEST_TEXT);
      case Cell.Amount(double value, FigureUnit unit, String mark) -> mark + unit.forTable(value);
    };
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, List<String> lines, Map<String, Cell> sums, Writer out)
      throws IOException {

    TextTable table =
        new TextTable(
            columns.stream()
                .map(column -> isIdle(column.name(), sums) ? "-" : column.isText() ? "l" : "r")
                .collect(Collectors.joining()));
    table.add(columns.stream().map(Column::heading).toArray(String[]::new));
    lines.forEach(table::addSafe);
    if (!sums.isEmpty()) {
      table.addSafe(
          columns.stream()
              .skip(1)
              .map(column -> sums.containsKey(column.name()) ? spell(sums.get(column.name())) : "")
              .collect(Collectors.joining("\t", "Total\t", "")));
    }
    for (Iterator<String> rows = table.lines().iterator(); rows.hasNext(); ) {
      out.append(rows.next()).append('\n');
    }
  }

  private static boolean isIdle(String column, Map<String, Cell> sums) {
    if (column.equals("energy_kwh") || column.equals("emissions_g")) {
      return Cell.UNKNOWN.equals(sums.get(column));
    }
    return column.contains("gpu")
        && Cell.of(0, FigureUnit.HOURS).equals(sums.get("gpu_hours"))
        && Cell.UNKNOWN.equals(sums.get("gpu_efficiency"))
        && Cell.UNKNOWN.equals(sums.get("gpu_memory_efficiency"));
  }
}
