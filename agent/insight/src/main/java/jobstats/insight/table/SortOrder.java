package jobstats.insight.table;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;

/**
 * The order of {@code --sort}: by one column, numbers downwards and texts upwards. What is unknown
 * comes last, also in reverse.
 */
public record SortOrder<T>(Column<T> column) {
  private static final int NUMBER_WIDTH = 10;

  /** By the column with that name, or whose name is that and {@code _efficiency}. */
  public static <T> SortOrder<T> named(List<Column<T>> all, String name) {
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
    return new SortOrder<>(all.get(index));
  }

  /** Compares what {@link #key} gives. */
  public static Comparator<Cell> ofKeys(boolean reverse) {
    Comparator<Cell> known = SortOrder::compare;
    return Comparator.comparing((Cell key) -> key instanceof Cell.Unknown)
        .thenComparing(reverse ? known.reversed() : known);
  }

  /** Pads the numbers in a text, so that task 7_9 comes before 7_10. */
  public static Cell key(Cell cell) {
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
}
