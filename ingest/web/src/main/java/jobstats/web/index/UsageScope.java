package jobstats.web.index;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.sql.Database;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.UsageFact;
import jobstats.web.identity.Visibility;

/** Whose usage is asked for, within what the viewer sees. */
public record UsageScope(String cluster, Visibility visibility, JobScope owners) {
  /** Whether it has every job of its partitions, or of the cluster. */
  public boolean isWhole() {
    return visibility.everyone() && owners.isWhole();
  }

  /** Whether it matters whose a job is, and not only where it ran. */
  boolean dependsOnUser() {
    return !owners.users().isEmpty() || visibility.dependsOnOwner();
  }

  boolean includes(UsageFact fact) {
    Membership groups = fact.groups();
    return groups.cluster().equals(cluster)
        && visibility.includes(fact.uid(), groups.account())
        && owners.includes(fact.uid(), groups.user(), groups.account(), groups.partition());
  }

  /** The same as {@link #includes}, for {@link #parameters}. */
  String sql() {
    return "cluster = ? AND "
        + visibility.sql("uid", "account")
        + (owners.users().isEmpty()
            ? ""
            : " AND (\"user\" IN %1$s OR uid::VARCHAR IN %1$s)"
                .formatted(Database.placeholders(owners.users().size())))
        + (owners.accounts().isEmpty()
            ? ""
            : " AND account IN " + Database.placeholders(owners.accounts().size()))
        + (owners.partitions().isEmpty()
            ? ""
            : " AND LOWER(\"partition\") IN " + Database.placeholders(owners.partitions().size()));
  }

  List<Object> parameters() {
    return Stream.<List<?>>of(
            List.of(cluster),
            visibility.parameters(),
            owners.users(),
            owners.users(),
            owners.accounts(),
            owners.partitions().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList())
        .<Object>flatMap(List::stream)
        .toList();
  }
}
