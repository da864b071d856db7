package jobstats.insight.digest;

import java.util.ArrayList;
import java.util.Comparator;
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

/** The usage that each mail speaks of, over that mail's own period. */
final class DigestUsage {
  private static final List<UsageKey> BY_USER = List.of(UsageKey.USER);

  private final Map<Recipient, UsageTally> tallies = new HashMap<>();
  private final Map<Recipient, WorstWorkloads> workloads = new HashMap<>();

  /** By account, with the managers of the accounts above it. */
  private final Map<String, List<Recipient>> managersOf = new HashMap<>();

  private final UsageConfig config;
  private final DigestSchedule schedule;
  private final int worstJobs;
  private long latestStart;

  DigestUsage(
      UsageConfig config,
      DigestSchedule schedule,
      int worstJobs,
      String cluster,
      AccountManagers managers) {
    this.config = config;
    this.schedule = schedule;
    this.worstJobs = worstJobs;
    managers
        .byAccount()
        .forEach(
            (account, users) -> {
              for (String member : managers.tree().family(account, cluster)) {
                List<Recipient> own = managersOf.computeIfAbsent(member, _ -> new ArrayList<>());
                users.forEach(user -> own.add(new Recipient(user, account)));
              }
            });
  }

  /** A user without a name goes by their id, so that two of them are not taken for one. */
  void add(UsageFact job) {
    UsageFact fact = job.groups().user().isEmpty() ? job.ofUser(Long.toString(job.uid())) : job;
    latestStart = Math.max(latestStart, job.start());
    add(Recipient.user(fact.groups().user()), fact);
    managersOf.getOrDefault(fact.groups().account(), List.of()).forEach(one -> add(one, fact));
  }

  /** Of those who have any usage, the users first. */
  SortedMap<Recipient, UsageTally> tallies() {
    SortedMap<Recipient, UsageTally> some =
        new TreeMap<>(Comparator.comparing(Recipient::isManager).thenComparing(Recipient::key));
    some.putAll(tallies);
    some.values().removeIf(tally -> tally.isEmpty());
    return some;
  }

  /** 0 if there was no job. */
  long latestStart() {
    return latestStart;
  }

  Totals totalOf(Recipient recipient) {
    UsageTally tally = tallies.get(recipient);
    return tally == null ? new Totals() : tally.total();
  }

  /** Those that a user's mail names. A manager's names none. */
  List<WorstWorkloads.Entry> worstOf(Recipient recipient) {
    WorstWorkloads own = workloads.get(recipient);
    return own == null ? List.of() : own.worst(worstJobs);
  }

  private void add(Recipient recipient, UsageFact fact) {
    UsageTally tally = tallies.computeIfAbsent(recipient, this::emptyTally);
    tally.add(fact);
    UsagePeriod period = tally.question().period();
    if (!recipient.isManager() && period.touches(fact)) {
      workloads
          .computeIfAbsent(recipient, _ -> new WorstWorkloads(config))
          .add(fact.partIn(period));
    }
  }

  private UsageTally emptyTally(Recipient recipient) {
    UsagePeriod period = schedule.periodOf(recipient.key());
    return new UsageTally(
        recipient.isManager()
            ? UsageQuestion.report(period, BY_USER, true)
            : UsageQuestion.table(period, BY_USER),
        config);
  }
}
