package jobstats.core.accounting;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Whose jobs. An empty list allows all.
 *
 * @param users by name or by id
 * @param accounts in lower case, as Slurm keeps them
 * @param partitions in any letter case, as sacct takes them
 */
public record JobScope(List<String> users, List<String> accounts, List<String> partitions) {
  public static final JobScope ALL = new JobScope(List.of(), List.of(), List.of());

  public JobScope {
    accounts = accounts.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  public static JobScope ofUser(String user) {
    return ALL.withUsers(List.of(user));
  }

  /** The items of a list with commas, as an option or a form has it. */
  public static List<String> items(String list) {
    return Stream.of(list.split(",", -1)).map(String::strip).filter(one -> !one.isEmpty()).toList();
  }

  public JobScope withUsers(List<String> others) {
    return new JobScope(others, accounts, partitions);
  }

  /** Whether it has every job of its partitions, or of the cluster. */
  public boolean isWhole() {
    return users.isEmpty() && accounts.isEmpty();
  }

  public boolean includes(long uid, String user, String account, String partition) {
    return (allows(users, user) || users.contains(Long.toString(uid)))
        && allows(accounts, account)
        && (partitions.isEmpty() || partitions.stream().anyMatch(partition::equalsIgnoreCase));
  }

  private static boolean allows(List<String> names, String name) {
    return names.isEmpty() || names.contains(name);
  }
}
