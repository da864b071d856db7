package jobstats.insight.digest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;

/** The period's usage of each user, and of each account that has a manager. */
final class DigestUsage {
  private static final List<UsageKey> BY_USER = List.of(UsageKey.USER);

  final SortedMap<String, UsageTally> byUser = new TreeMap<>();

  /** An account has the usage of those below it too. */
  final SortedMap<String, UsageTally> byAccount = new TreeMap<>();

  private final Map<String, List<String>> managedAccountsAbove = new HashMap<>();
  private final UsageConfig config;
  private final UsageQuestion forUsers;
  private final UsageQuestion forManagers;

  DigestUsage(
      UsageConfig config,
      UsagePeriod period,
      int worstJobs,
      String cluster,
      AccountManagers managers) {
    this.config = config;
    this.forUsers = new UsageQuestion(period, List.of(BY_USER), worstJobs, false);
    this.forManagers = UsageQuestion.report(period, BY_USER, true);
    for (String account : managers.byAccount().keySet()) {
      for (String member : managers.tree().family(account, cluster)) {
        managedAccountsAbove.computeIfAbsent(member, _ -> new ArrayList<>()).add(account);
      }
    }
  }

  void add(UsageFact fact) {
    byUser.computeIfAbsent(fact.groups().user(), _ -> new UsageTally(forUsers, config)).add(fact);
    for (String account : managedAccountsAbove.getOrDefault(fact.groups().account(), List.of())) {
      byAccount.computeIfAbsent(account, _ -> new UsageTally(forManagers, config)).add(fact);
    }
  }

  Totals totalOf(String user) {
    UsageTally tally = byUser.get(user);
    return tally == null ? new Totals() : tally.total();
  }
}
