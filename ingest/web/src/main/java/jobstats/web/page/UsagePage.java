package jobstats.web.page;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.insight.table.Column;
import jobstats.insight.usage.Capacity;
import jobstats.insight.usage.Caveats;
import jobstats.insight.usage.UsageGroup;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsageTally;
import jobstats.web.http.Exchange;
import jobstats.web.index.IndexAnswer;
import jobstats.web.usage.VisibleUsage;

/**
 * A period's usage.
 *
 * @param everyone as {@link PageScope#everyone()}
 */
public record UsagePage(
    Filters filters,
    UsageLinks links,
    VisibleUsage visible,
    String everyone,
    IndexAnswer answer,
    RankedJobs ranked,
    Caveats caveats,
    Optional<Capacity> capacity) {
  public static final int MOST_ROWS = 500;
  public static final int MOST_JOBS = 10;

  public UsageTally tally() {
    return answer.tally();
  }

  /** Whether it has all that the viewer answers for. */
  public boolean isOfEveryone() {
    return !visible.isOwn()
        && links.query().get("user").matches("\\*?")
        && links.query().get("account").isEmpty();
  }

  /** What the page offers to group by. */
  public List<UsageKey> choices() {
    return Stream.of(UsageKey.values())
        .filter(key -> key != UsageKey.CLUSTER || filters.clusters().size() > 1)
        .toList();
  }

  /** By the chosen figure, downwards; else as they are ranked. */
  public List<UsageTally.Line> lines() {
    List<UsageTally.Line> lines = tally().ranked();
    ranked
        .measure()
        .ifPresent(
            column ->
                lines.sort(
                    Comparator.comparingDouble(line -> -RankedJobs.amount(column, line.sums()))));
    return lines;
  }

  public boolean isSorted(Column<?> column) {
    return column.name().equals(links.query().get("sort"));
  }

  /**
   * Where a line's name for one key leads: to its usage, if a filter selects that, else to the
   * line's jobs.
   */
  public String of(UsageTally.Line line, int place) {
    UsageKey key = tally().keys().get(place);
    String name = line.keys().get(place);
    Optional<UsageLinks> usage =
        switch (key) {
          case CLUSTER, PARTITION -> Optional.of(links);
          case USER -> visible.hasOnlySomeOf(name) ? inShownAccounts() : Optional.of(links);
          case ACCOUNT -> ofAccount();
          default -> Optional.empty();
        };
    return usage
        .filter(_ -> JobScope.items(name).equals(List.of(name)))
        .map(own -> own.with(key.key(), name).regrouped().to(""))
        .orElseGet(() -> links.jobs(new UsageGroup(tally().keys(), line.keys()), 1));
  }

  /** A line that is not rolled up has its account alone, and so has that line's page. */
  private Optional<UsageLinks> ofAccount() {
    return Optional.of(
        links.with("exact_account", links.query().get("account_level").isEmpty() ? "1" : ""));
  }

  /** The viewer's name alone would select their own jobs in every account. */
  private Optional<UsageLinks> inShownAccounts() {
    String accounts = String.join(",", visible.accounts());
    UsageLinks base =
        links.query().get("account").isEmpty() ? links.with("exact_account", "") : links;
    return Optional.of(base.with("account", accounts))
        .filter(_ -> accounts.length() <= Exchange.LONGEST_ARGUMENT);
  }
}
