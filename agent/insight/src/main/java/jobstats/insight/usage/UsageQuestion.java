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
 * @param capacity how much of the {@link MonthlyDemand} is wanted, to set beside the capacity
 */
public record UsageQuestion(
    UsagePeriod period,
    List<List<UsageKey>> groupings,
    int worst,
    boolean savings,
    Map<String, Map<String, String>> rollUp,
    CapacityDetail capacity) {
  private static final int WORST = 10;

  public enum CapacityDetail {
    NONE,
    TOTAL,
    MONTHLY
  }

  public UsageQuestion(
      UsagePeriod period, List<List<UsageKey>> groupings, int worst, boolean savings) {
    this(period, groupings, worst, savings, Map.of(), CapacityDetail.NONE);
  }

  public static UsageQuestion table(UsagePeriod period, List<UsageKey> by) {
    return new UsageQuestion(period, List.of(by), 0, false);
  }

  /** The table first, and then the trend. */
  public static UsageQuestion report(UsagePeriod period, List<UsageKey> by, boolean savings) {
    return new UsageQuestion(period, List.of(by, List.of(period.step())), WORST, savings);
  }

  public UsageQuestion rolledUp(Map<String, Map<String, String>> accounts) {
    return new UsageQuestion(period, groupings, worst, savings, accounts, capacity);
  }

  public UsageQuestion withCapacity(CapacityDetail detail) {
    return new UsageQuestion(period, groupings, worst, savings, rollUp, detail);
  }

  /** Whether the answer needs the fact: it ran in the period, or its wait there is asked for. */
  public boolean needs(UsageFact fact) {
    return period.touches(fact) || (capacity == CapacityDetail.MONTHLY && waitedIn(fact));
  }

  private boolean waitedIn(UsageFact fact) {
    return fact.waited().isPresent()
        && fact.queued().eligible() < period.until()
        && fact.start() > period.from();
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
