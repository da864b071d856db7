package jobstats.cli.list;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.insight.usage.Figures;

/** Aligned columns and a line of totals, for people. Columns with nothing to tell are left out. */
final class TableFormat implements Format {
  private static final String UNKNOWN = "-";
  private static final int LONGEST_TEXT = 40;
  private static final Set<String> TEXTS =
      Set.of("job_id", "user", "account", "partition", "state", "source", "name");

  @Override
  public boolean shows(Column<?> column) {
    return !column.heading().isEmpty();
  }

  @Override
  public String spell(Cell cell) {
    return switch (cell) {
      case Cell.Unknown _ -> UNKNOWN;
      case Cell.Text(String text) ->
          text.isEmpty() ? UNKNOWN : Printable.excerpt(text, LONGEST_TEXT);
      case Cell.Amount(double value, Cell.Unit unit) ->
          switch (unit) {
            case COUNT -> Digits.fixed(value, 0);
            case SECONDS -> Figures.duration((long) value);
            case PERCENT -> Figures.percent(value);
            case HOURS, GRAMS -> Digits.fixed(value, 1);
            case KILOWATT_HOURS -> Digits.fixed(value, 3);
          };
    };
  }

  @Override
  public void print(
      List<? extends Column<?>> columns, List<String> lines, Totals totals, Writer out)
      throws IOException {
    Map<String, Cell> sums = totals.cells();
    String headings = columns.stream().map(Column::heading).collect(Collectors.joining("\t"));
    String last =
        "Total"
            + columns.stream()
                .skip(1)
                .map(
                    column ->
                        sums.containsKey(column.name())
                            ? "\t" + spell(sums.get(column.name()))
                            : "\t")
                .collect(Collectors.joining());
    int[] widths = new int[columns.size()];
    lines.forEach(line -> widen(widths, line));
    widen(widths, headings);
    widen(widths, last);
    boolean[] left = new boolean[widths.length];
    for (int i = 0; i < widths.length; i++) {
      String name = columns.get(i).name();
      left[i] = TEXTS.contains(name);
      if (isIdle(name, sums)) {
        widths[i] = 0;
      }
    }
    write(headings, widths, left, out);
    for (String line : lines) {
      write(line, widths, left, out);
    }
    write(last, widths, left, out);
  }

  private static boolean isIdle(String column, Map<String, Cell> sums) {
    if (column.equals("energy_kwh") || column.equals("emissions_g")) {
      return Cell.UNKNOWN.equals(sums.get(column));
    }
    return column.contains("gpu")
        && Cell.of(0, Cell.Unit.HOURS).equals(sums.get("gpu_hours"))
        && Cell.UNKNOWN.equals(sums.get("gpu_efficiency"))
        && Cell.UNKNOWN.equals(sums.get("gpu_memory_efficiency"));
  }

  private void widen(int[] widths, String line) {
    int start = 0;
    for (int i = 0; i < widths.length; i++) {
      int end = end(line, start);
      widths[i] = Math.max(widths[i], end - start);
      start = end + 1;
    }
  }

  private void write(String line, int[] widths, boolean[] left, Writer out) throws IOException {
    StringBuilder text = new StringBuilder(200);
    int start = 0;
    for (int i = 0; i < widths.length; i++) {
      int end = end(line, start);
      if (widths[i] > 0) {
        int gap = widths[i] - (end - start);
        text.repeat(' ', left[i] ? 0 : gap)
            .append(line, start, end)
            .repeat(' ', left[i] ? gap + 2 : 2);
      }
      start = end + 1;
    }
    out.write(text.toString().stripTrailing());
    out.write('\n');
  }

  private int end(String line, int start) {
    int end = line.indexOf(separator(), start);
    return end < 0 ? line.length() : end;
  }
}
