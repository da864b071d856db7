package jobstats.insight.table;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;

/**
 * Sorts and prints a table. Each line is kept as one string, so that a long table fits in memory.
 */
public final class Sheet<T> {
  /** A third of the native heap, whose collector copies what it keeps. */
  private static final long MAX_BYTES = 80L << 20;

  private static final int LINE_OVERHEAD = 72;
  private static final int SORT_KEY_BYTES = 64;

  private final List<Column<T>> columns;
  private final Format format;
  private final Optional<Column<T>> order;
  private final List<Line> lines = new ArrayList<>();
  private long bytes;

  public record Line(String text, Cell key) {}

  public Sheet(List<Column<T>> all, Format format, Optional<String> sort) {
    this.columns = all.stream().filter(format::shows).toList();
    this.format = format;
    this.order = sort.map(name -> SortOrder.named(all, name).column());
  }

  /** Prints all rows, in their order and without a total. CSV and JSON print them as they come. */
  public static <T> void print(
      List<Column<T>> columns, Stream<T> rows, Format format, PrintStream out) {
    Sheet<T> sheet = new Sheet<>(columns, format, Optional.empty());
    sheet.write(rows.map(sheet::line), Footer.NONE, out);
  }

  /** Any thread may call this. */
  public Line line(T subject) {
    return spelt(column -> column.cell().apply(subject));
  }

  /** The line of {@code subject}, with other cells in some columns. */
  public Line line(T subject, Map<String, Cell> instead) {
    return spelt(column -> instead.getOrDefault(column.name(), column.cell().apply(subject)));
  }

  /** Puts a line in the place of the one that was added as number {@code index}, from 0. */
  public void replace(int index, Line line) {
    lines.set(index, line);
  }

  public int size() {
    return lines.size();
  }

  private Line spelt(Function<Column<T>, Cell> cell) {
    Cell[] cells = new Cell[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = cell.apply(columns.get(i));
    }
    return new Line(
        format.line(Arrays.asList(cells)),
        order.map(column -> SortOrder.key(cell.apply(column))).orElse(Cell.UNKNOWN));
  }

  public void add(Line line) {
    bytes += line.text().length() + LINE_OVERHEAD + (order.isPresent() ? SORT_KEY_BYTES : 0);
    if (bytes > MAX_BYTES) {
      throw new Failure(
          "the list outgrows "
              + (MAX_BYTES >> 20)
              + " MiB at line "
              + lines.size()
              + ". Choose fewer jobs with -S and -E, or get totals with --by.");
    }
    lines.add(line);
  }

  /** Prints the first {@code most} lines. */
  public void print(boolean reverse, int most, Footer footer, PrintStream out) {
    if (order.isPresent()) {
      lines.sort(Comparator.comparing(Line::key, SortOrder.ofKeys(reverse)));
    } else if (reverse) {
      Collections.reverse(lines);
    }
    write(lines.stream().limit(most), footer, out);
  }

  private void write(Stream<Line> rows, Footer footer, PrintStream out) {
    try {
      Writer writer =
          new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8), 1 << 16);
      format.print(columns, rows.map(Line::text).iterator(), footer, writer);
      writer.flush();
    } catch (IOException e) {
      throw Failure.of("cannot print the list", e);
    }
  }
}
