package jobstats.insight.usage;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * What is asked of a period's usage.
 *
 * @param groupings each gives one table
 * @param worst how many of the most wasteful jobs
 * @param savings whether the changes that would save most are wanted
 * @param rollUp the account that another is counted under, by cluster
 */
public record UsageQuestion(
    UsagePeriod period,
    List<List<UsageKey>> groupings,
    int worst,
    boolean savings,
    Map<String, Map<String, String>> rollUp) {
  private static final int WORST = 10;

  public UsageQuestion(
      UsagePeriod period, List<List<UsageKey>> groupings, int worst, boolean savings) {
    this(period, groupings, worst, savings, Map.of());
  }

  public static UsageQuestion table(UsagePeriod period, List<UsageKey> by) {
    return new UsageQuestion(period, List.of(by), 0, false);
  }

  /** The table first, and then the trend. */
  public static UsageQuestion report(UsagePeriod period, List<UsageKey> by, boolean savings) {
    return new UsageQuestion(period, List.of(by, List.of(period.step())), WORST, savings);
  }

  public UsageQuestion rolledUp(Map<String, Map<String, String>> accounts) {
    return new UsageQuestion(period, groupings, worst, savings, accounts);
  }

  /** The keys of the first table. */
  public List<UsageKey> keys() {
    return groupings.getFirst();
  }

  /** The line that the fact's part in that day belongs to. */
  List<String> lineOf(UsageFact fact, LocalDate day, List<UsageKey> keys) {
    return keys.stream()
        .map(
            key -> {
              String name = key.of(fact, day);
              return key == UsageKey.ACCOUNT
                  ? rollUp.getOrDefault(fact.groups().cluster(), Map.of()).getOrDefault(name, name)
                  : name;
            })
        .toList();
  }
}
