package jobstats.insight.usage;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;

/**
 * Whose usage is asked for, in the asker's words.
 *
 * @param exactAccount whether an account stands without its sub-accounts
 * @param accountLevel the level of the tree that accounts are rolled up to; 0 for none
 */
public record UsageSelection(
    List<String> clusters, JobScope owners, boolean exactAccount, int accountLevel) {
  /** Stands for every cluster, as it does for Slurm. */
  public static final String ALL_CLUSTERS = "all";

  public static final int DEEPEST_LEVEL = AccountTree.MOST_LEVELS;

  public boolean needsTree() {
    return accountLevel > 0 || hasFamilies();
  }

  /** The owners, with the sub-accounts that they have on that cluster. */
  public JobScope scopeOn(String cluster, AccountTree tree) {
    return hasFamilies()
        ? new JobScope(
            owners.users(),
            owners.accounts().stream()
                .flatMap(account -> tree.family(account, cluster).stream())
                .distinct()
                .toList(),
            owners.partitions())
        : owners;
  }

  /** The account that each is counted under, by cluster, where that is not itself. */
  public Map<String, Map<String, String>> rollUp(AccountTree tree) {
    return accountLevel == 0
        ? Map.of()
        : clusters.stream()
            .collect(
                Collectors.toMap(
                    cluster -> cluster, cluster -> tree.ancestorsAt(accountLevel, cluster)));
  }

  /** A sentence for each cluster of which the tree lacks a part that is needed. */
  public List<String> gaps(AccountTree tree) {
    List<String> needed =
        accountLevel > 0
            ? List.of(AccountTree.ROOT)
            : hasFamilies() ? owners.accounts() : List.of();
    return clusters.stream()
        .filter(cluster -> !needed.stream().allMatch(account -> tree.knows(account, cluster)))
        .map(UsageSelection::unknownTree)
        .toList();
  }

  /**
   * If no job was found, a sentence for each account that the whole tree of every cluster lacks.
   */
  public List<String> unknownAccounts(AccountTree tree, UsageTally found) {
    if (!clusters.stream().allMatch(cluster -> tree.knows(AccountTree.ROOT, cluster))
        || !found.isEmpty()) {
      return List.of();
    }
    List<String> known =
        clusters.stream()
            .flatMap(cluster -> tree.family(AccountTree.ROOT, cluster).stream())
            .distinct()
            .toList();
    return owners.accounts().stream()
        .filter(account -> !known.contains(account))
        .map(
            account ->
                "Slurm has no account "
                    + Printable.quoted(account)
                    + "."
                    + Spelling.guess(account, known)
                        .map(near -> " Did you mean " + near + "?")
                        .orElse(""))
        .toList();
  }

  /** Whether one of its accounts has sub-accounts, which it leaves out. */
  public boolean leavesOutSubAccounts(AccountTree tree) {
    return exactAccount
        && clusters.stream()
            .anyMatch(
                cluster ->
                    !owners
                        .accounts()
                        .containsAll(
                            new UsageSelection(clusters, owners, false, 0)
                                .scopeOn(cluster, tree)
                                .accounts()));
  }

  public static String unknownTree(String cluster) {
    return "This answer may be partial: Slurm does not say which sub-accounts there are on "
        + cluster
        + ", so none is counted with its parent.";
  }

  private boolean hasFamilies() {
    return !exactAccount && !owners.accounts().isEmpty();
  }
}
