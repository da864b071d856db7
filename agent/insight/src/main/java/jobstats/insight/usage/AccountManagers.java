package jobstats.insight.usage;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.Slurm;

/**
 * Who answers for which accounts: {@code server.account_managers}, and Slurm's coordinators.
 *
 * @param byAccount the users, by the account's name in lower case
 */
public record AccountManagers(Map<String, Set<String>> byAccount, AccountTree tree) {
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
    return new AccountManagers(byAccount, AccountTree.UNKNOWN);
  }

  /**
   * With the coordinators, as far as Slurm shows them. The tree is asked for only if it is needed.
   */
  public AccountManagers with(Slurm slurm, Supplier<AccountTree> accounts) {
    Map<String, Set<String>> all = new TreeMap<>();
    byAccount.forEach((account, users) -> all.put(account, new TreeSet<>(users)));
    AccountingRules.rows(slurm, List.of("accounts", "withcoord"), "Account", "Coordinators")
        .forEach(row -> add(all, row.get(0), row.get(1)));
    return new AccountManagers(all, all.isEmpty() ? AccountTree.UNKNOWN : accounts.get());
  }

  /** The user's accounts, with all below them. */
  public Set<String> accountsOf(String user, String cluster) {
    Set<String> accounts = new TreeSet<>();
    byAccount.forEach(
        (account, users) ->
            accounts.addAll(users.contains(user) ? tree.family(account, cluster) : Set.of()));
    return accounts;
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
}
