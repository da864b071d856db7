package jobstats.web.page;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.Caveats;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageTally;
import jobstats.web.http.Query;
import jobstats.web.index.IndexAnswer;

/** A period's usage. {@code query} has the page's own arguments. */
public record UsagePage(
    Filters filters,
    Query query,
    String subject,
    IndexAnswer answer,
    Caveats caveats,
    Optional<Capacity> capacity) {
  public static final int MOST_ROWS = 500;

  public UsageTally tally() {
    return answer.tally();
  }

  /** What the page offers to group by. */
  public List<UsageKey> choices() {
    return Stream.of(UsageKey.values())
        .filter(key -> key != UsageKey.CLUSTER || filters.clusters().size() > 1)
        .toList();
  }

  /** By the column {@code sort}, downwards; else as they are ranked. */
  public List<UsageTally.Line> lines() {
    List<UsageTally.Line> lines = tally().ranked();
    for (Column<Totals> column : tally().config().columns()) {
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
            "/usage"
                + query
                    .with(key.key(), name)
                    .with(
                        "exact_account",
                        key == UsageKey.ACCOUNT ? exactly() : query.get("exact_account"))
                    .with("account_level", "")
                    .with("by", "")
                    .with("sort", "")
                    .text())
        .filter(
            _ ->
                !name.isEmpty()
                    && EnumSet.of(
                            UsageKey.CLUSTER, UsageKey.USER, UsageKey.ACCOUNT, UsageKey.PARTITION)
                        .contains(key));
  }

  public String of(UsageFact job) {
    return JobLinks.page(job.groups().cluster(), job.rawId(), job.start());
  }

  /** A line that is not rolled up has its account alone, and so has that line's page. */
  private String exactly() {
    return query.get("account_level").isEmpty() ? "1" : "";
  }
}
