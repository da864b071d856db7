package jobstats.web.usage;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.UsageTotals;

/** The totals of a search, and those of each user and account, the most wasteful first. */
public record SearchTotals(
    UsageTotals all,
    List<Map.Entry<String, UsageTotals>> users,
    List<Map.Entry<String, UsageTotals>> accounts) {
  static SearchTotals of(Stream<Assessment> jobs) {
    Map<String, UsageTotals> users = new TreeMap<>();
    Map<String, UsageTotals> accounts = new TreeMap<>();
    jobs.forEach(
        job -> {
          users.computeIfAbsent(job.details().user(), _ -> new UsageTotals()).add(job);
          accounts.computeIfAbsent(job.details().account(), _ -> new UsageTotals()).add(job);
        });
    return new SearchTotals(UsageTotals.merged(users.values()), ranked(users), ranked(accounts));
  }

  /** An idle GPU costs more than any number of idle cores beside it. */
  private static List<Map.Entry<String, UsageTotals>> ranked(Map<String, UsageTotals> groups) {
    Comparator<UsageTotals> waste =
        Comparator.<UsageTotals>comparingDouble(totals -> totals.hours().gpus().idle().orElse(0))
            .thenComparingDouble(totals -> totals.hours().cores().idle().orElse(0));
    return groups.entrySet().stream().sorted(Map.Entry.comparingByValue(waste.reversed())).toList();
  }
}
