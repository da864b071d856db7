package jobstats.insight.table;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import jobstats.core.text.FigureUnit;
import jobstats.insight.assessment.Share;

/**
 * One column of a table of {@code T}.
 *
 * @param name in CSV, in JSON and for {@code --sort}
 * @param heading in a terminal; empty for a column that only programs get
 * @param pageHeading on a page, whose cells name their units
 * @param shown whether people get it, given the table's total
 */
public record Column<T>(
    String name,
    String heading,
    String pageHeading,
    boolean inCsv,
    boolean flushLeft,
    Function<T, Cell> cell,
    Predicate<T> shown) {

  public Column(String name, String heading, Function<T, Cell> cell) {
    this(name, heading, heading, true, false, cell, _ -> true);
  }

  /** NaN is unknown. */
  public static <T> Column<T> of(
      String name, String heading, FigureUnit unit, ToDoubleFunction<T> value) {
    return new Column<>(name, heading, row -> Cell.of(value.applyAsDouble(row), unit));
  }

  public static <T> Column<T> ofShare(
      String name, String heading, Function<T, Optional<Share>> share) {
    return new Column<>(name, heading, row -> Cell.of(share.apply(row)));
  }

  public static <T> Column<T> ofText(String name, String heading, Function<T, String> text) {
    return new Column<T>(name, heading, row -> Cell.of(text.apply(row))).alignedLeft();
  }

  /** The same columns for rows of which {@code T} is a part. */
  public static <S, T> List<Column<S>> from(List<Column<T>> columns, Function<S, T> part) {
    return columns.stream().map(column -> column.from(part)).toList();
  }

  private <S> Column<S> from(Function<S, T> part) {
    Predicate<S> ofWhole = total -> shown.test(part.apply(total));
    return new Column<>(name, heading, pageHeading, inCsv, flushLeft, part.andThen(cell), ofWhole);
  }

  public Column<T> headed(String other) {
    return new Column<>(name, other, pageHeading, inCsv, flushLeft, cell, shown);
  }

  public Column<T> onPages(String other) {
    return new Column<>(name, heading, other, inCsv, flushLeft, cell, shown);
  }

  public Column<T> notInCsv() {
    return new Column<>(name, heading, pageHeading, false, flushLeft, cell, shown);
  }

  public Column<T> alignedLeft() {
    return new Column<>(name, heading, pageHeading, inCsv, true, cell, shown);
  }

  public Column<T> shownIf(Predicate<T> condition) {
    return new Column<>(name, heading, pageHeading, inCsv, flushLeft, cell, condition);
  }

  public String forPage(T row) {
    return cell.apply(row).forPage();
  }
}
