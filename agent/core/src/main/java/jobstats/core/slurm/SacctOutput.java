package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.file.SpillBuffer;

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

  /** Gives {@code sink} each row with its {@code wanted} fields, and {@code copy} every byte. */
  void read(
      InputStream in,
      Set<Field> wanted,
      Optional<SpillBuffer> copy,
      long now,
      Consumer<SacctRow> sink)
      throws IOException {
    byte[] mark = delimiter.getBytes(US_ASCII);
    byte[] buffer = new byte[1 << 16];
    int filled = 0;
    int scanned = 0;
    int column = 0;
    Map<Field, String> row = new EnumMap<>(Field.class);
    for (int count; (count = in.read(buffer, filled, buffer.length - filled)) >= 0; ) {
      if (copy.isPresent()) {
        copy.get().write(buffer, filled, count);
      }
      filled += count;
      int start = 0;
      for (; scanned + mark.length <= filled; scanned++) {
        if (buffer[scanned] == mark[0]
            && Arrays.equals(buffer, scanned, scanned + mark.length, mark, 0, mark.length)) {
          if (wanted.contains(fields.get(column))) {
            String value = new String(buffer, start, scanned - start, UTF_8);
            // The line break that ended the last row stands before a row's first field, an id.
            row.put(
                fields.get(column),
                column == 0 ? value.substring(value.lastIndexOf('\n') + 1) : value);
          }
          if (++column == fields.size()) {
            sink.accept(new SacctRow(row, now));
            row = new EnumMap<>(Field.class);
            column = 0;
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
    if (column > 0 || !rest.isBlank()) {
      throw new IOException("it does not end with a whole row: " + Printable.quoted(rest));
    }
  }
}
