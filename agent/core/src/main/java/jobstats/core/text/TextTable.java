package jobstats.core.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;

/** Columns that are two spaces apart. Each row is kept as one string, so a long table is small. */
public final class TextTable {
  private static final int LONGEST_CELL = 60;

  private final String alignments;
  private final int[] widths;
  private final List<String> rows = new ArrayList<>();

  /** A letter for each column: l for left, r for right, and - to leave it out. */
  public TextTable(String alignments) {
    this.alignments = alignments;
    this.widths = new int[alignments.length()];
  }

  /** Adds a row of anyone's texts. */
  public TextTable add(String... cells) {
    return addSafe(
        Stream.of(cells)
            .map(cell -> Printable.excerpt(cell, LONGEST_CELL))
            .collect(Collectors.joining("\t")));
  }

  /** Adds a row whose cells are safe for a terminal, perhaps coloured, with tabs between them. */
  public TextTable addSafe(String row) {
    for (int column = 0, start = 0; start <= row.length(); column++) {
      int end = end(row, start);
      widths[column] = Math.max(widths[column], width(row, start, end));
      start = end + 1;
    }
    rows.add(row);
    return this;
  }

  public Stream<String> lines() {
    return rows.stream().map(this::line);
  }

  @Override
  public String toString() {
    return lines().collect(Collectors.joining("\n"));
  }

  private String line(String row) {
    int room = row.length();
    for (int width : widths) {
      room += width + 2;
    }
    char[] text = new char[room];
    Arrays.fill(text, ' ');
    int size = 0;
    for (int column = 0, start = 0; start <= row.length(); column++) {
      int end = end(row, start);
      if (alignments.charAt(column) != '-') {
        int gap = widths[column] - width(row, start, end);
        row.getChars(start, end, text, alignments.charAt(column) == 'l' ? size : size + gap);
        size += end - start + gap + 2;
      }
      start = end + 1;
    }
    while (size > 0 && Character.isWhitespace(text[size - 1])) {
      size--;
    }
    return new String(text, 0, size);
  }

  private static int end(String row, int start) {
    int end = row.indexOf('\t', start);
    return end < 0 ? row.length() : end;
  }

  private static int width(String row, int start, int end) {
    return start < end && row.charAt(start) == '\u001b'
        ? row.substring(start, end).replaceAll("\u001b\\[[\\d;]*m", "").length()
        : end - start;
  }
}
