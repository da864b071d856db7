package jobstats.insight.section;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;

/**
 * A table about one job, which the report, a page and the API only render.
 *
 * @param name its key in JSON
 * @param notable whether it has something to say, and so is shown unasked
 * @param rows with a cell for each heading
 * @param remarks sentences to stand under it. They can hold users' text
 * @param json its rows for programs, under {@code rows}, and the figures of its remarks
 */
public record Section(
    String name,
    String title,
    boolean notable,
    List<Heading> headings,
    List<List<Cell>> rows,
    List<String> remarks,
    Json.Obj json) {
  /** The head of a column for people. */
  public record Heading(String text, boolean flushLeft) {}

  /** People get the columns that have a heading, and programs those that are in CSV. */
  static <T> Section of(
      String name, String title, boolean notable, List<Column<T>> columns, List<T> rows) {
    List<Column<T>> shown = columns.stream().filter(column -> !column.heading().isEmpty()).toList();
    return new Section(
        name,
        title,
        notable,
        shown.stream().map(column -> new Heading(column.heading(), column.flushLeft())).toList(),
        rows.stream()
            .map(row -> shown.stream().map(column -> column.cell().apply(row)).toList())
            .toList(),
        List.of(),
        new Json.Obj(Map.of("rows", Json.array(rows.stream().map(row -> object(columns, row))))));
  }

  Section remarking(String sentence) {
    return new Section(
        name,
        title,
        notable,
        headings,
        rows,
        Stream.concat(remarks.stream(), Stream.of(sentence)).toList(),
        json);
  }

  Section with(String key, Json value) {
    return new Section(name, title, notable, headings, rows, remarks, json.with(key, value));
  }

  /** With only its first rows for people. Programs keep all. */
  Section cutTo(int most, String noun) {
    return rows.size() <= most
        ? this
        : new Section(name, title, notable, headings, rows.subList(0, most), remarks, json)
            .remarking("These are " + most + " of " + Figures.count(rows.size(), noun) + ".");
  }

  static <T> Json.Obj object(List<Column<T>> columns, T row) {
    Map<String, Json> fields = new LinkedHashMap<>();
    columns.stream()
        .filter(Column::inCsv)
        .forEach(column -> fields.put(column.name(), column.cell().apply(row).json()));
    return new Json.Obj(fields);
  }

  /** For a count in which 0 means unknown. */
  static double known(double count) {
    return count > 0 ? count : Double.NaN;
  }
}
