package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jobstats.core.fault.Printable;

/**
 * Splits sacct's output. It escapes nothing, so rows are found by counting a delimiter that no
 * job's owner can know, never by line breaks.
 */
final class SacctOutput {
  private static final int MAX_FIELD = 32 << 20;

  private SacctOutput() {}

  /** Reads rows in which {@code delimiter}, whose first character is its own, ends every field. */
  static void read(InputStream in, String delimiter, List<Field> fields, Consumer<SacctRow> sink)
      throws IOException {
    byte[] mark = delimiter.getBytes(US_ASCII);
    byte[] buffer = new byte[1 << 16];
    int filled = 0;
    int scanned = 0;
    Map<Field, String> row = new EnumMap<>(Field.class);
    for (int count; (count = in.read(buffer, filled, buffer.length - filled)) >= 0; ) {
      filled += count;
      int start = 0;
      for (; scanned + mark.length <= filled; scanned++) {
        if (buffer[scanned] == mark[0]
            && Arrays.equals(buffer, scanned, scanned + mark.length, mark, 0, mark.length)) {
          String value = new String(buffer, start, scanned - start, UTF_8);
          // The line break that ended the last row stands before a row's first field, which is an
          // id.
          row.put(
              fields.get(row.size()),
              row.isEmpty() ? value.substring(value.lastIndexOf('\n') + 1) : value);
          if (row.size() == fields.size()) {
            sink.accept(new SacctRow(row));
            row = new EnumMap<>(Field.class);
          }
          start = scanned + mark.length;
          scanned = start - 1;
        }
      }
      System.arraycopy(buffer, start, buffer, 0, filled - start);
      filled -= start;
      scanned -= start;
      if (filled == buffer.length) {
        if (filled >= MAX_FIELD) {
          throw new IOException("a field is longer than " + (MAX_FIELD >> 20) + " MiB");
        }
        buffer = Arrays.copyOf(buffer, filled * 2);
      }
    }
    String rest = new String(buffer, 0, filled, UTF_8);
    if (!row.isEmpty() || !rest.isBlank()) {
      throw new IOException("it does not end with a whole row: " + Printable.quoted(rest));
    }
  }
}
