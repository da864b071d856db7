package jobstats.insight.usage;

import java.time.ZoneOffset;
import java.util.List;
import jobstats.insight.totals.Totals;

/**
 * One attempt as a line of usage.
 *
 * @param sums of the part that counts, with its cost and its wait
 */
public record UsageJob(UsageFact fact, Totals sums) {
  public static UsageJob partIn(UsagePeriod period, UsageFact fact, UsageConfig config) {
    UsageTally tally =
        new UsageTally(UsageQuestion.table(period, List.of(UsageKey.CLUSTER)), config);
    tally.add(fact);
    return new UsageJob(fact, tally.total());
  }

  public static UsageJob whole(UsageFact fact, UsageConfig config) {
    long until = Math.max(fact.end(), fact.start() + 1);
    return partIn(new UsagePeriod(fact.start(), until, ZoneOffset.UTC), fact, config);
  }
}
