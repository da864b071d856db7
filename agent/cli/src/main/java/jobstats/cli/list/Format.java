package jobstats.cli.list;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import jobstats.cli.command.Options;
import jobstats.cli.command.Usage;

/** One way to print a list. Cells are spelt while sacct still prints, and laid out at its end. */
public sealed interface Format permits TableFormat, CsvFormat, JsonFormat {
  /** The options that {@link #chosen} reads. */
  static Usage describe(Usage usage) {
    return usage
        .flag("The same as --format json.", "-j", "--json")
        .option("table|csv|json", "The default is table.", "--format");
  }

  static Format chosen(Options options) {
    return switch (options
        .choice("--format", "table", "csv", "json")
        .orElse(options.has("--json") ? "json" : "table")) {
      case "csv" -> new CsvFormat();
      case "json" -> new JsonFormat();
      default -> new TableFormat();
    };
  }

  default boolean isForPeople() {
    return false;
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

  /** {@code sums} are by column; none if the list has no total. */
  void print(
      List<? extends Column<?>> columns, List<String> lines, Map<String, Cell> sums, Writer out)
      throws IOException;
}
