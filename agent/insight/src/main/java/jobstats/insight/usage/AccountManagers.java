package jobstats.insight.usage;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.slurm.Slurm;

/**
 * Who answers for which accounts: {@code server.account_managers}, and Slurm's coordinators.
 *
 * @param byAccount the users, by the account's name in lower case
 * @param parents the parent of each account, by cluster
 */
public record AccountManagers(
    Map<String, Set<String>> byAccount, Map<String, Map<String, String>> parents) {
  /** Slurm allows no loop, but a table that was edited by hand may have one. */
  private static final int MOST_LEVELS = 100;

  /** Only what the configuration says, without sub-accounts. */
  public static AccountManagers of(Config config) {
    Map<String, Set<String>> byAccount = new TreeMap<>();
    config
        .root()
        .get("server")
        .get("account_managers")
        .entries()
        .forEach(
            (account, users) -> users.texts().forEach(names -> add(byAccount, account, names)));
    return new AccountManagers(byAccount, Map.of());
  }

  /** With the coordinators and the sub-accounts, as far as Slurm shows them. */
  public AccountManagers with(Slurm slurm) {
    Map<String, Set<String>> all = new TreeMap<>();
    byAccount.forEach((account, users) -> all.put(account, new TreeSet<>(users)));
    show(slurm, 2, "accounts", "withcoord", "format=Account,Coordinators")
        .forEach(row -> add(all, row[0], row[1]));
    Map<String, Map<String, String>> tree = new HashMap<>();
    if (!all.isEmpty()) {
      show(slurm, 3, "associations", "format=Cluster,Account,ParentName").stream()
          .filter(row -> !row[2].isEmpty())
          .forEach(row -> tree.computeIfAbsent(row[0], _ -> new HashMap<>()).put(row[1], row[2]));
    }
    return new AccountManagers(all, tree);
  }

  /** The user's accounts, with all below them. */
  public Set<String> accountsOf(String user, String cluster) {
    Set<String> accounts = new TreeSet<>();
    byAccount.forEach(
        (account, users) ->
            accounts.addAll(users.contains(user) ? family(account, cluster) : Set.of()));
    return accounts;
  }

  /** The account, with all below it. */
  public Set<String> family(String account, String cluster) {
    Map<String, String> tree = parents.getOrDefault(cluster, Map.of());
    Set<String> family = new TreeSet<>(Set.of(account));
    for (String other : tree.keySet()) {
      if (Stream.iterate(other, Objects::nonNull, tree::get)
          .limit(MOST_LEVELS)
          .anyMatch(account::equals)) {
        family.add(other);
      }
    }
    return family;
  }

  private static void add(Map<String, Set<String>> byAccount, String account, String names) {
    Stream.of(names.split("[,\\s]+", -1))
        .filter(name -> !name.isEmpty())
        .forEach(
            name ->
                byAccount
                    .computeIfAbsent(account.strip().toLowerCase(Locale.ROOT), _ -> new TreeSet<>())
                    .add(name));
  }

  private static List<String[]> show(Slurm slurm, int columns, String... what) {
    return slurm
        .command("sacctmgr", Stream.concat(Stream.of("-n", "-P", "show"), Stream.of(what)).toList())
        .run()
        .lines()
        .map(line -> line.split("\\|", -1))
        .filter(row -> row.length == columns)
        .toList();
  }
}
