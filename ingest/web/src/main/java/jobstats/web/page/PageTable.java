package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import jobstats.insight.section.Section;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;

/** A table whose cells are spelt for a page. The first cell of a row names it. */
public record PageTable(String title, List<Section.Heading> headings, List<Line> lines) {
  /**
   * One row.
   *
   * @param link a path on this server
   * @param marked whether it stands out
   */
  public record Line(List<String> cells, Optional<String> link, boolean marked) {}

  public static PageTable of(Section section) {
    return new PageTable(
        section.title(),
        section.headings(),
        section.rows().stream()
            .map(row -> new Line(row.stream().map(Cell::forPage).toList(), Optional.empty(), false))
            .toList());
  }

  /** With the columns that have a heading. */
  static <T> PageTable of(
      String title,
      List<Column<T>> columns,
      List<T> rows,
      Function<T, Optional<String>> link,
      Predicate<T> marked) {
    List<Column<T>> shown =
        columns.stream().filter(column -> !column.pageHeading().isEmpty()).toList();
    return new PageTable(
        title,
        shown.stream()
            .map(column -> new Section.Heading(column.pageHeading(), column.flushLeft()))
            .toList(),
        rows.stream()
            .map(
                row ->
                    new Line(
                        shown.stream().map(column -> column.forPage(row)).toList(),
                        link.apply(row),
                        marked.test(row)))
            .toList());
  }

  static <T> PageTable of(String title, List<Column<T>> columns, List<T> rows) {
    return of(title, columns, rows, _ -> Optional.empty(), _ -> false);
  }
}
