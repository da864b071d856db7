package jobstats.core.slurm;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The associations and QOS whose limits bind one user's jobs in one account, in the order in which
 * Slurm looks at them. Advice and the reasons for a wait both go by this.
 *
 * @param inAccount gives an account's own association, and those of the user in it
 */
public record LimitHolders(
    QueueQueries slurm, String account, Function<String, List<LimitRecord>> inAccount) {
  private static final int DEEPEST_TREE = 12;

  /** Asks for one account at a time. */
  public static LimitHolders of(QueueQueries slurm, String user, String account) {
    return new LimitHolders(slurm, account, name -> slurm.associations(name, user));
  }

  /**
   * The user's associations in the account, of which each partition can have its own. They have
   * inherited all limits but those on groups.
   */
  public List<LimitRecord> own() {
    return inAccount.apply(account).stream().filter(one -> !one.get("UserName").isEmpty()).toList();
  }

  /**
   * The account's association, and then each above it. Slurm is asked only as far as the stream is
   * read. It ends early at an account that is not {@code readable}, or that Slurm does not show.
   */
  public Stream<LimitRecord> accounts(Predicate<String> readable) {
    Function<String, Optional<LimitRecord>> find =
        name ->
            name.isEmpty() || !readable.test(name)
                ? Optional.empty()
                : inAccount.apply(name).stream()
                    .filter(one -> one.get("UserName").isEmpty())
                    .findFirst();
    return Stream.iterate(
            find.apply(account),
            Optional::isPresent,
            child -> find.apply(child.orElseThrow().get("ParentAccount")))
        .limit(DEEPEST_TREE)
        .map(Optional::orElseThrow);
  }

  /**
   * The limits that the job's QOS and its partition's set. Where both limit one thing, only the
   * first counts. That is the partition's, unless the job's has OverPartQOS.
   */
  public <T> List<T> inOrder(String jobsQos, List<T> jobs, List<T> partitions) {
    boolean jobsFirst =
        !jobs.isEmpty()
            && !partitions.isEmpty()
            && !jobs.equals(partitions)
            && slurm.overridesPartition(jobsQos);
    return Stream.concat(
            (jobsFirst ? jobs : partitions).stream(), (jobsFirst ? partitions : jobs).stream())
        .toList();
  }
}
