package jobstats.insight.table;

import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;

/** One way to print a table. Lines are spelt while sacct still prints, and laid out at its end. */
public sealed interface Format permits TableFormat, CsvFormat, JsonFormat {
  default boolean isForPeople() {
    return false;
  }

  boolean shows(Column<?> column);

  /** One row as a short string, which only {@link #print} reads. */
  String line(List<Cell> cells);

  void print(List<? extends Column<?>> columns, Iterator<String> lines, Footer footer, Writer out)
      throws IOException;
}
