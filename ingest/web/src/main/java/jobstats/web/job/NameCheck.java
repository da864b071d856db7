package jobstats.web.job;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.process.Deadline;
import jobstats.core.slurm.PartitionNames;
import jobstats.core.slurm.Slurm;
import jobstats.insight.usage.AccountTree;
import jobstats.web.identity.Passwd;
import jobstats.web.identity.Viewer;

/** Finds the names of a search that may be mistyped. What cannot be looked up is not doubted. */
public final class NameCheck {
  private static final Duration FRESH = Duration.ofMinutes(1);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** Each unknown user costs a process. */
  private static final int MOST_NAMES = 10;

  private final SqlUsers users;
  private final Passwd passwd;
  private final Supplier<AccountTree> accounts;
  private final LoadingCache<String, Optional<List<String>>> partitions;

  public NameCheck(Jobs jobs, Passwd passwd, Supplier<AccountTree> accounts, Slurm slurm) {
    this.users = new SqlUsers(jobs.rows());
    this.passwd = passwd;
    this.accounts = accounts;
    partitions =
        Caffeine.newBuilder().expireAfterWrite(FRESH).build(cluster -> partitions(slurm, cluster));
  }

  /** A sentence on each name that none of the clusters knows. */
  public List<String> unknown(Viewer viewer, List<String> clusters, JobScope named) {
    return Stream.of(
            first(named.users())
                .filter(name -> lacksUser(viewer, clusters, name))
                .map(name -> "There is no user " + Printable.quoted(name) + "."),
            first(named.accounts()).flatMap(name -> ofAccount(viewer, clusters, name).stream()),
            first(named.partitions())
                .filter(name -> clusters.stream().allMatch(one -> lacksPartition(one, name)))
                .map(name -> "There is no partition " + Printable.quoted(name) + "."))
        .flatMap(sentences -> sentences)
        .toList();
  }

  private static Stream<String> first(List<String> names) {
    return names.stream().distinct().limit(MOST_NAMES);
  }

  /** Who sees only their own jobs learns no more than {@code id} tells. */
  private boolean lacksUser(Viewer viewer, List<String> clusters, String name) {
    try {
      return !name.matches("\\*|\\d{1,10}")
          && passwd.named(name).isEmpty()
          && (!viewer.maySeeOthers()
              || clusters.stream().allMatch(cluster -> users.departed(cluster, name).isEmpty()));
    } catch (Failure _) {
      return false;
    }
  }

  /** PrivateData can hide the accounts, so only a manager is told of others than their own. */
  private Optional<String> ofAccount(Viewer viewer, List<String> clusters, String name) {
    Set<String> known = new TreeSet<>();
    for (String cluster : clusters) {
      if (!viewer.manager()) {
        known.addAll(viewer.visibility(cluster).accounts());
      } else if (accounts.get().knows("root", cluster)) {
        known.addAll(accounts.get().family("root", cluster));
      } else {
        return Optional.empty();
      }
    }
    if (known.contains(name)) {
      return Optional.empty();
    }
    String account = " no account " + Printable.quoted(name) + ".";
    Optional<String> hint = Spelling.guess(name, known).map(near -> " Did you mean " + near + "?");
    return viewer.manager()
        ? Optional.of("There is" + account + hint.orElse(""))
        : hint.map(words -> "You manage" + account + words);
  }

  private boolean lacksPartition(String cluster, String name) {
    return partitions
        .get(cluster)
        .filter(all -> !all.isEmpty() && all.stream().noneMatch(name::equalsIgnoreCase))
        .isPresent();
  }

  private static Optional<List<String>> partitions(Slurm slurm, String cluster) {
    try {
      return Optional.of(Deadline.after(PATIENCE).await(() -> PartitionNames.of(slurm, cluster)));
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
