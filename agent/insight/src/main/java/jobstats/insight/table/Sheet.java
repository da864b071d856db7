package jobstats.insight.table;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;

/**
 * Sorts and prints a table. Each line is kept as one string, so that a long table fits in memory.
 */
public final class Sheet<T> {
  /** A third of the native heap, whose collector copies what it keeps. */
  private static final long MAX_BYTES = 80L << 20;

  private static final int LINE_OVERHEAD = 72;
  private static final int SORT_KEY_BYTES = 64;
  private static final int NUMBER_WIDTH = 10;

  private final List<Column<T>> columns;
  private final Format format;
  private final Optional<Column<T>> order;
  private final List<Line> lines = new ArrayList<>();
  private long bytes;

  public record Line(String text, Cell key) {}

  public Sheet(List<Column<T>> all, Format format, Optional<String> sort) {
    this.columns = all.stream().filter(format::shows).toList();
    this.format = format;
    this.order = sort.map(name -> column(all, name));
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
    List<Cell> cells = new ArrayList<>(columns.size());
    for (Column<T> column : columns) {
      cells.add(cell.apply(column));
    }
    return new Line(
        format.line(cells), order.map(column -> key(cell.apply(column))).orElse(Cell.UNKNOWN));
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
      Comparator<Line> known = (a, b) -> compare(a.key(), b.key());
      lines.sort(
          Comparator.comparing((Line line) -> line.key() instanceof Cell.Unknown)
              .thenComparing(reverse ? known.reversed() : known));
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

  /** Pads the numbers in a text, so that task 7_9 comes before 7_10. */
  private static Cell key(Cell cell) {
    if (!(cell instanceof Cell.Text(String text))) {
      return cell;
    }
    StringBuilder padded = new StringBuilder();
    for (int from = 0, to; from < text.length(); from = to) {
      to = from;
      while (to < text.length() && text.charAt(to) >= '0' && text.charAt(to) <= '9') {
        to++;
      }
      padded.repeat('0', to == from ? 0 : Math.max(0, NUMBER_WIDTH - (to - from)));
      to = Math.max(to, from + 1);
      padded.append(text, from, to);
    }
    return Cell.of(padded.toString());
  }

  private static int compare(Cell a, Cell b) {
    if (a instanceof Cell.Amount first && b instanceof Cell.Amount second) {
      return Double.compare(second.value(), first.value());
    }
    return a instanceof Cell.Text first && b instanceof Cell.Text second
        ? first.text().compareTo(second.text())
        : 0;
  }

  /** The column with that name, or whose name is that and {@code _efficiency}. */
  private static <T> Column<T> column(List<Column<T>> all, String name) {
    String plain = name.toLowerCase(Locale.ROOT).replace('-', '_');
    List<String> names = all.stream().map(Column::name).toList();
    int index = names.indexOf(names.contains(plain) ? plain : plain + "_efficiency");
    if (index < 0) {
      throw new Failure(
          "there is no column "
              + Printable.quoted(name)
              + " to sort by. "
              + Spelling.hint(plain, names));
    }
    return all.get(index);
  }
}
