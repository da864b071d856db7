package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;

/**
 * Splits sacct's output. It escapes nothing, so rows are found by counting a delimiter that no
 * job's owner can know, never by line breaks.
 *
 * @param delimiter ends every field, and its first character is its own
 */
record SacctOutput(String delimiter, List<Field> fields) {
  private static final int MAX_FIELD = 32 << 20;

  static SacctOutput of(List<Field> fields) {
    return new SacctOutput(
        "\u001f" + Long.toString(ThreadLocalRandom.current().nextLong() >>> 12, 36) + "|", fields);
  }

  /** What makes sacct print every row of a job in this form. */
  List<String> options() {
    String format = fields.stream().map(Field::spelling).collect(Collectors.joining(","));
    return List.of(
        fields.contains(Field.USAGE) ? "-npD" : "-npDX",
        "--noconvert",
        "--delimiter=" + delimiter,
        "--format=" + format);
  }

  /** Gives {@code sink} each row. {@code now} is when they were printed. */
  void read(InputStream in, long now, Consumer<SacctRow> sink) throws IOException {
    RowLayout layout = new RowLayout(fields);
    byte[] mark = delimiter.getBytes(US_ASCII);
    byte first = mark[0];
    int columns = fields.size();
    int table = layout.tableSize();
    byte[] buffer = new byte[1 << 16];
    int filled = 0;
    byte[] row = new byte[table + buffer.length];
    int size = table;
    int fieldStart = table;
    int column = 0;
    for (int count; (count = in.read(buffer, filled, buffer.length - filled)) >= 0; ) {
      filled += count;
      if (size - fieldStart >= MAX_FIELD) {
        throw new IOException("a field is longer than " + (MAX_FIELD >> 20) + " MiB");
      }
      if (size + filled > row.length) {
        row = Arrays.copyOf(row, size + Math.max(filled, size / 2));
      }
      int at = 0;
      for (int last = filled - mark.length; at <= last; ) {
        byte next = buffer[at];
        if (next != first || !startsWith(buffer, at, mark)) {
          row[size++] = next;
          at++;
          continue;
        }
        at += mark.length;
        RowLayout.setStart(row, column, column == 0 ? lineStart(row, table, size) : fieldStart);
        if (++column == columns) {
          RowLayout.setStart(row, column, size);
          sink.accept(new SacctRow(layout, Arrays.copyOf(row, size), now));
          column = 0;
          size = table;
        }
        fieldStart = size;
      }
      filled -= at;
      System.arraycopy(buffer, at, buffer, 0, filled);
    }
    String rest =
        new String(row, fieldStart, size - fieldStart, UTF_8)
            + new String(buffer, 0, filled, UTF_8);
    if (column > 0 || !rest.isBlank()) {
      throw new IOException("it does not end with a whole row: " + Printable.quoted(rest));
    }
  }

  private static boolean startsWith(byte[] buffer, int at, byte[] mark) {
    for (int i = 1; i < mark.length; i++) {
      if (buffer[at + i] != mark[i]) {
        return false;
      }
    }
    return true;
  }

  /** The line break that ended the last row stands before a row's first field, an id. */
  private static int lineStart(byte[] row, int from, int to) {
    int start = to;
    while (start > from && row[start - 1] != '\n') {
      start--;
    }
    return start;
  }
}
