package jobstats.cli.list;

import java.util.function.Function;

/**
 * One column of a list of {@code T}.
 *
 * @param name in CSV, in JSON and for {@code --sort}
 * @param heading in the table; empty for a column that the table leaves out
 * @param inCsv false for those that came later, as programs rely on the CSV's header
 */
public record Column<T>(String name, String heading, boolean inCsv, Function<T, Cell> cell) {
  public Column(String name, String heading, Function<T, Cell> cell) {
    this(name, heading, true, cell);
  }

  <S> Column<S> of(Function<S, T> part) {
    return new Column<>(name, heading, inCsv, part.andThen(cell));
  }
}
