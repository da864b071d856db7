package jobstats.insight.table;

import java.util.function.Function;

/**
 * One column of a list of {@code T}.
 *
 * @param name in CSV, in JSON and for {@code --sort}
 * @param heading in the table; empty for a column that the table leaves out
 * @param inCsv false for those that came later, as programs rely on the CSV's header
 */
public record Column<T>(
    String name, String heading, boolean inCsv, boolean isText, Function<T, Cell> cell) {
  public Column(String name, String heading, Function<T, Cell> cell) {
    this(name, heading, true, false, cell);
  }

  /** A column of texts, which a table sets flush left. */
  public static <T> Column<T> ofText(String name, String heading, Function<T, String> text) {
    return new Column<>(name, heading, true, true, text.andThen(Cell::of));
  }

  /** A column that only JSON has. */
  public static <T> Column<T> ofJson(String name, Function<T, Cell> cell) {
    return new Column<>(name, "", false, false, cell);
  }

  public <S> Column<S> of(Function<S, T> part) {
    return new Column<>(name, heading, inCsv, isText, part.andThen(cell));
  }
}
