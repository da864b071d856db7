package jobstats.cli.list;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import jobstats.insight.assessment.UsageTotals;

/** One way to print a list. Cells are spelt while sacct still prints, and laid out at its end. */
sealed interface Format permits TableFormat, CsvFormat, JsonFormat {
  static Format named(String name) {
    return switch (name) {
      case "csv" -> new CsvFormat();
      case "json" -> new JsonFormat();
      default -> new TableFormat();
    };
  }

  default boolean shows(Column<?> column) {
    return true;
  }

  /** The cell as it will be printed, which has no control character. */
  String spell(Cell cell);

  /** What stands between the spelt cells of a line while it is kept. */
  default char separator() {
    return '\t';
  }

  void print(List<? extends Column<?>> columns, List<String> lines, UsageTotals totals, Writer out)
      throws IOException;
}
