package jobstats.web.identity;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.sql.Database;

/**
 * Whose jobs a viewer sees on one cluster.
 *
 * @param accounts those that they manage, in lower case
 */
public record Visibility(boolean everyone, long uid, Set<String> accounts) {
  private static final long NO_UID = -1;

  /** The jobs of these accounts, without the viewer's own elsewhere. */
  public static Visibility ofAccounts(Set<String> accounts) {
    return new Visibility(false, NO_UID, accounts);
  }

  public boolean dependsOnOwner() {
    return !everyone && uid != NO_UID;
  }

  public boolean includes(long owner, String account) {
    return everyone || owner == uid || accounts.contains(account.toLowerCase(Locale.ROOT));
  }

  /** Whether it has any job but the viewer's own. */
  public boolean reachesOthers() {
    return everyone || !accounts.isEmpty();
  }

  /** The same as {@link #includes}, as a condition on two columns, for {@link #parameters}. */
  public String sql(String uidColumn, String accountColumn) {
    return everyone
        ? "TRUE"
        : "("
            + uidColumn
            + " = ?"
            + (accounts.isEmpty()
                ? ""
                : " OR LOWER(" + accountColumn + ") IN " + Database.placeholders(accounts.size()))
            + ")";
  }

  public List<Object> parameters() {
    return everyone ? List.of() : Stream.<Object>concat(Stream.of(uid), accounts.stream()).toList();
  }
}
