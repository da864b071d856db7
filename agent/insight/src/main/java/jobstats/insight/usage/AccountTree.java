package jobstats.insight.usage;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.Slurm;

/**
 * Slurm's accounts, as far as it shows them. A removed account keeps its place, as its jobs do.
 *
 * @param parents the parent of each account, by cluster; that of the root is empty
 */
public record AccountTree(Map<String, Map<String, String>> parents) {
  public static final AccountTree UNKNOWN = new AccountTree(Map.of());

  /** Slurm allows no loop, but a table that was edited by hand may have one. */
  static final int MOST_LEVELS = 100;

  static final String ROOT = "root";

  public static AccountTree ask(Slurm slurm) {
    Map<String, Map<String, String>> parents = new HashMap<>();
    for (List<String> row :
        AccountingRules.rows(
            slurm,
            List.of("associations", "withdeleted", "wopl"),
            "Cluster",
            "Account",
            "ParentName",
            "User")) {
      if (row.get(3).isEmpty()) {
        parents.computeIfAbsent(row.get(0), _ -> new HashMap<>()).put(row.get(1), row.get(2));
      }
    }
    return new AccountTree(parents);
  }

  /** Whether it has all that lies below the account. PrivateData shows a user only a part. */
  public boolean knows(String account, String cluster) {
    return of(cluster).containsKey(ROOT) || of(cluster).containsKey(account);
  }

  /** The account, with all below it. */
  public Set<String> family(String account, String cluster) {
    Set<String> family = new TreeSet<>(Set.of(account));
    of(cluster).keySet().stream()
        .filter(other -> lineage(other, cluster).contains(account))
        .forEach(family::add);
    return family;
  }

  /** Those of the accounts that lie below none of the others. */
  public List<String> topmost(Set<String> accounts, String cluster) {
    return accounts.stream()
        .filter(
            account ->
                lineage(account, cluster).stream()
                    .skip(1)
                    .noneMatch(above -> !above.equals(account) && accounts.contains(above)))
        .sorted()
        .toList();
  }

  /** For each account below this level, the one above it at that level. The root's level is 0. */
  Map<String, String> ancestorsAt(int level, String cluster) {
    Map<String, String> ancestors = new HashMap<>();
    for (String account : of(cluster).keySet()) {
      List<String> fromRoot = lineage(account, cluster).reversed();
      if (fromRoot.getFirst().equals(ROOT) && fromRoot.size() > level + 1) {
        ancestors.put(account, fromRoot.get(level));
      }
    }
    return ancestors;
  }

  /** The account, its parent, and so on. */
  private List<String> lineage(String account, String cluster) {
    return Stream.iterate(
            account, name -> !name.isEmpty(), name -> of(cluster).getOrDefault(name, ""))
        .limit(MOST_LEVELS)
        .toList();
  }

  private Map<String, String> of(String cluster) {
    return parents.getOrDefault(cluster, Map.of());
  }
}
