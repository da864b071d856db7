package jobstats.insight.table;

import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import jobstats.core.text.TextTable;

/** Aligned columns and a line of totals, for people. */
public final class TableFormat implements Format {
  @Override
  public boolean isForPeople() {
    return true;
  }

  @Override
  public boolean shows(Column<?> column) {
    return !column.heading().isEmpty();
  }

  @Override
  public String line(List<Cell> cells) {
    String[] texts = new String[cells.size()];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = cells.get(i).forTable();
    }
    return String.join("\t", texts);
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, Iterator<String> lines, Footer footer, Writer out)
      throws IOException {
    TextTable table =
        new TextTable(
            columns.stream()
                .map(
                    column ->
                        footer.hidden().contains(column.name())
                            ? "-"
                            : column.flushLeft() ? "l" : "r")
                .collect(Collectors.joining()));
    table.add(columns.stream().map(Column::heading).toArray(String[]::new));
    lines.forEachRemaining(table::addSafe);
    if (!footer.cells().isEmpty()) {
      table.addSafe(
          columns.stream()
              .skip(1)
              .map(column -> footer.cells().get(column.name()))
              .map(cell -> cell == null ? "" : cell.forTable())
              .collect(Collectors.joining("\t", "Total\t", "")));
    }
    for (Iterator<String> rows = table.lines().iterator(); rows.hasNext(); ) {
      out.append(rows.next()).append('\n');
    }
  }
}
