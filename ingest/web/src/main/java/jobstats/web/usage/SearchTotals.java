package jobstats.web.usage;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The totals of a search, and those of each user and account, the most wasteful first. */
public record SearchTotals(
    Totals all, List<Map.Entry<String, Totals>> users, List<Map.Entry<String, Totals>> accounts) {
  static SearchTotals of(Stream<Assessed> jobs) {
    Totals all = new Totals();
    Map<String, Totals> users = new TreeMap<>();
    Map<String, Totals> accounts = new TreeMap<>();
    jobs.forEach(
        job -> {
          all.add(job);
          users.computeIfAbsent(job.details().user(), _ -> new Totals()).add(job);
          accounts.computeIfAbsent(job.details().account(), _ -> new Totals()).add(job);
        });
    return new SearchTotals(all, ranked(users), ranked(accounts));
  }

  /** An idle GPU costs more than any number of idle cores beside it. */
  private static List<Map.Entry<String, Totals>> ranked(Map<String, Totals> groups) {
    Comparator<Totals> waste =
        Comparator.<Totals>comparingDouble(totals -> totals.idleGpuHours().orElse(0))
            .thenComparingDouble(totals -> totals.idleCoreHours().orElse(0));
    return groups.entrySet().stream().sorted(Map.Entry.comparingByValue(waste.reversed())).toList();
  }
}
