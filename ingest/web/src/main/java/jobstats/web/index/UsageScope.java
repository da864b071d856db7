package jobstats.web.index;

import java.util.List;
import java.util.stream.Stream;
import jobstats.core.sql.Database;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.UsageFact;
import jobstats.web.identity.Visibility;

/** Whose usage is asked for. An empty list allows all. */
public record UsageScope(
    String cluster,
    Visibility sight,
    List<String> users,
    List<String> accounts,
    List<String> partitions) {
  /** Whether it has every job of its partitions, or of the cluster. */
  public boolean isWhole() {
    return sight.everyone() && users.isEmpty() && accounts.isEmpty();
  }

  boolean includes(UsageFact fact) {
    Membership groups = fact.groups();
    return sight.includes(fact.uid(), groups.account())
        && (allows(users, groups.user()) || users.contains(Long.toString(fact.uid())))
        && allows(accounts, groups.account())
        && allows(partitions, groups.partition());
  }

  /** The same as {@link #includes}, for {@link #parameters}. */
  String sql() {
    return "cluster = ? AND "
        + sight.sql("uid", "account")
        + (users.isEmpty()
            ? ""
            : " AND (\"user\" IN %1$s OR uid::VARCHAR IN %1$s)"
                .formatted(Database.placeholders(users.size())))
        + (accounts.isEmpty() ? "" : " AND account IN " + Database.placeholders(accounts.size()))
        + (partitions.isEmpty()
            ? ""
            : " AND \"partition\" IN " + Database.placeholders(partitions.size()));
  }

  List<Object> parameters() {
    return Stream.<List<?>>of(
            List.of(cluster), sight.parameters(), users, users, accounts, partitions)
        .<Object>flatMap(List::stream)
        .toList();
  }

  private static boolean allows(List<String> names, String name) {
    return names.isEmpty() || names.contains(name);
  }
}
