package jobstats.insight.usage;

import java.util.List;

/**
 * What is asked of a period's usage.
 *
 * @param groupings each gives one table
 * @param worst how many of the most wasteful jobs
 * @param savings whether the changes that would save most are wanted
 */
public record UsageQuestion(
    UsagePeriod period, List<List<UsageKey>> groupings, int worst, boolean savings) {
  private static final int WORST = 10;

  public static UsageQuestion table(UsagePeriod period, List<UsageKey> by) {
    return new UsageQuestion(period, List.of(by), 0, false);
  }

  /** The table first, and then the trend. */
  public static UsageQuestion report(UsagePeriod period, List<UsageKey> by, boolean savings) {
    return new UsageQuestion(period, List.of(by, List.of(period.step())), WORST, savings);
  }
}
