package jobstats.core.slurm;

import java.util.Arrays;
import java.util.List;

/**
 * Where a row's fields lie in its bytes. A row starts with a table of offsets: that of each field,
 * and then its own length. So a row is one array, and a field costs nothing until it is read.
 */
final class RowLayout {
  private final int[] columns = new int[Field.values().length];
  private final int count;

  RowLayout(List<Field> fields) {
    count = fields.size();
    Arrays.fill(columns, -1);
    for (int column = 0; column < count; column++) {
      columns[index(fields.get(column))] = column;
    }
  }

  /** The bytes that the table takes. */
  int tableSize() {
    return Integer.BYTES * (count + 1);
  }

  boolean has(Field field) {
    return columns[index(field)] >= 0;
  }

  /** A field that is not there starts and ends at 0. */
  int start(byte[] row, Field field) {
    int column = columns[index(field)];
    return column < 0 ? 0 : intAt(row, Integer.BYTES * column);
  }

  int end(byte[] row, Field field) {
    int column = columns[index(field)];
    return column < 0 ? 0 : intAt(row, Integer.BYTES * (column + 1));
  }

  /** The length of the row that starts at {@code offset}. */
  int length(byte[] rows, int offset) {
    return intAt(rows, offset + Integer.BYTES * count);
  }

  static void setStart(byte[] row, int column, int start) {
    int at = Integer.BYTES * column;
    row[at] = (byte) (start >> 24);
    row[at + 1] = (byte) (start >> 16);
    row[at + 2] = (byte) (start >> 8);
    row[at + 3] = (byte) start;
  }

  private static int intAt(byte[] bytes, int at) {
    return bytes[at] << 24
        | (bytes[at + 1] & 0xff) << 16
        | (bytes[at + 2] & 0xff) << 8
        | (bytes[at + 3] & 0xff);
  }

  @SuppressWarnings("EnumOrdinal") // Nothing stored depends on it.
  private static int index(Field field) {
    return field.ordinal();
  }
}
