package jobstats.insight.table;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A table's total by column, and the columns that have nothing to tell of it. */
public record Footer(Map<String, Cell> cells, Set<String> hidden) {
  public static final Footer NONE = new Footer(Map.of(), Set.of());

  public static <T> Footer of(List<Column<T>> columns, T total) {
    return new Footer(
        columns.stream()
            .collect(Collectors.toMap(Column::name, column -> column.cell().apply(total))),
        columns.stream()
            .filter(column -> !column.shown().test(total))
            .map(Column::name)
            .collect(Collectors.toSet()));
  }
}
