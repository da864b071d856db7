package jobstats.cli.footprint;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jobstats.core.fault.Printable;
import jobstats.insight.usage.Figures;

/** The figures, tables and charts of a footprint on a terminal. */
final class Text {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int CHART_WIDTH = 72;

  private Text() {}

  /** To four significant digits, or to the unit if it is larger. */
  static String amount(double value) {
    if (!Double.isFinite(value)) {
      return "unknown";
    }
    BigDecimal exact = new BigDecimal(value);
    return (value >= 1000
            ? exact.setScale(0, RoundingMode.HALF_EVEN)
            : exact.round(new MathContext(4)))
        .stripTrailingZeros()
        .toPlainString();
  }

  static String share(double ratio) {
    return Double.isFinite(ratio) ? Figures.fixed(100 * ratio, 1) + "%" : "-";
  }

  /** The first column is names, and the others are figures. */
  static String table(List<List<String>> rows) {
    List<List<String>> safe =
        rows.stream()
            .map(row -> row.stream().map(cell -> Printable.excerpt(cell, 28)).toList())
            .toList();
    int[] widths =
        IntStream.range(0, rows.getFirst().size())
            .map(column -> safe.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    StringBuilder text = new StringBuilder();
    for (List<String> row : safe) {
      for (int column = 0; column < widths.length; column++) {
        String padding = " ".repeat(widths[column] - row.get(column).length());
        text.append(column == 0 ? row.get(0) + padding : "  " + padding + row.get(column));
      }
      text.append('\n');
    }
    return text.toString();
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
    return title
        + " (peak "
        + amount(peak)
        + "; each bar is "
        + Figures.count(stretch, "hour")
        + ")\n  |"
        + bars
        + "|\n";
  }
}
