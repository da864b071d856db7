package jobstats.cli.footprint;

import java.util.Arrays;
import java.util.List;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;

/** The figures, tables and charts of a footprint on a terminal. */
final class FootprintText {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int CHART_WIDTH = 72;

  private FootprintText() {}

  /** To four significant digits, or to the unit if it is larger. */
  static String amount(double value) {
    return Double.isFinite(value) ? Figures.significant(value, 4) : "unknown";
  }

  static String share(double ratio) {
    return Double.isFinite(ratio) ? Figures.fixed(100 * ratio, 1) + "%" : "-";
  }

  /** The first column is names, and the others are figures. */
  static String table(List<List<String>> rows) {
    TextTable table = new TextTable("l" + "r".repeat(rows.getFirst().size() - 1));
    rows.forEach(
        row ->
            table.add(
                row.stream().map(cell -> Printable.excerpt(cell, 28)).toArray(String[]::new)));
    return table + "\n";
  }

  /** One bar for each stretch of hours, as high as its busiest hour. */
  static String chart(String title, double[] hours) {
    int stretch = Math.ceilDiv(hours.length, CHART_WIDTH);
    double peak = Arrays.stream(hours).max().orElse(0);
    StringBuilder bars = new StringBuilder();
    for (int from = 0; from < hours.length; from += stretch) {
      double high =
          Arrays.stream(hours, from, Math.min(hours.length, from + stretch)).max().orElse(0);
      bars.append(high > 0 ? BARS.charAt((int) Math.ceil(high / peak * BARS.length()) - 1) : ' ');
    }
    return "%s (peak %s; each bar is %s)\n  |%s|\n"
        .formatted(title, amount(peak), Figures.count(stretch, "hour"), bars);
  }
}
