package jobstats.insight.table;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** One way to print a list. Cells are spelt while sacct still prints, and laid out at its end. */
public sealed interface Format permits TableFormat, CsvFormat, JsonFormat {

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
