package jobstats.web.page;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageTally;
import jobstats.web.http.Query;
import jobstats.web.index.Freshness;

/** A period's usage. {@code query} has the page's own arguments. */
public record UsagePage(
    Filters filters,
    Query query,
    String cluster,
    String subject,
    UsageTally tally,
    Freshness freshness,
    Optional<Capacity> capacity) {
  public static final int MOST_ROWS = 500;

  /** By the column {@code sort}, downwards; else as they are ranked. */
  public List<UsageTally.Line> lines() {
    List<UsageTally.Line> lines = tally.ranked();
    for (Column<Totals> column : tally.config().columns()) {
      if (isSorted(column)) {
        lines.sort(
            Comparator.comparingDouble(
                line ->
                    column.cell().apply(line.sums()) instanceof Cell.Amount amount
                        ? -amount.value()
                        : 1));
      }
    }
    return lines;
  }

  public boolean isSorted(Column<?> column) {
    return column.name().equals(query.get("sort"));
  }

  public String with(String argument, String value) {
    return "/usage" + query.with(argument, value).text();
  }

  /** The page of one group, where it can have one. */
  public Optional<String> of(UsageKey key, String name) {
    return Optional.of(
            "/usage" + query.with(key.key(), name).with("by", "").with("sort", "").text())
        .filter(
            _ ->
                !name.isEmpty()
                    && EnumSet.of(UsageKey.USER, UsageKey.ACCOUNT, UsageKey.PARTITION)
                        .contains(key));
  }

  public String of(UsageFact job) {
    return JobLinks.page(cluster, job.rawId(), job.start());
  }
}
