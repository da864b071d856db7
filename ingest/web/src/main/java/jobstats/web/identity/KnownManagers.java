package jobstats.web.identity;

import com.github.benmanes.caffeine.cache.CacheLoader;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.process.Deadline;
import jobstats.core.slurm.Slurm;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.AccountTree;

/**
 * The accounts' managers, from Slurm at most half a minute ago. While Slurm does not answer, only
 * the configuration counts, so that no right outlives its withdrawal.
 */
public final class KnownManagers implements ManagerSource {
  private static final Duration FRESH = Duration.ofSeconds(30);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** Empty while Slurm does not answer. */
  private final LoadingCache<AccountManagers, Optional<AccountManagers>> known;

  private final AccountManagers configured;
  private final LoadingCache<Slurm, AccountTree> trees;
  private final Slurm slurm;
  private volatile AccountTree lastTree = AccountTree.UNKNOWN;
  private volatile AccountManagers lastManagers;

  public KnownManagers(Config site, Log log) {
    configured = AccountManagers.of(site);
    lastManagers = configured;
    slurm = new Slurm(site.slurm(), log);
    trees =
        recent(
            _ ->
                patiently(
                    () -> lastTree = AccountTree.ask(slurm),
                    AccountTree.UNKNOWN,
                    "sub-accounts",
                    log));
    known =
        recent(
            own ->
                patiently(
                    () -> {
                      AccountManagers now = own.with(slurm, () -> trees.get(slurm));
                      lastManagers = now;
                      return Optional.of(now);
                    },
                    Optional.empty(),
                    "coordinators and sub-accounts",
                    log));
  }

  @Override
  public AccountManagers get() {
    return known.get(configured).orElse(configured);
  }

  @Override
  public boolean isUnconfirmed(String user) {
    return known.get(configured).isEmpty()
        && lastManagers.byAccount().entrySet().stream()
            .anyMatch(
                account ->
                    account.getValue().contains(user)
                        && !configured
                            .byAccount()
                            .getOrDefault(account.getKey(), Set.of())
                            .contains(user));
  }

  /** The accounts as Slurm last showed them, however long ago. That grants nobody a right. */
  public AccountTree lastKnownTree() {
    AccountTree fresh = trees.get(slurm);
    return fresh.equals(AccountTree.UNKNOWN) ? lastTree : fresh;
  }

  private static <K, V> LoadingCache<K, V> recent(CacheLoader<K, V> loader) {
    return Caffeine.newBuilder()
        .refreshAfterWrite(FRESH.dividedBy(3))
        .expireAfterWrite(FRESH)
        .build(loader);
  }

  private static <T> T patiently(Supplier<T> question, T fallback, String what, Log log) {
    try {
      return Deadline.after(PATIENCE).await(question);
    } catch (Failure e) {
      log.warn(what + " are not known: " + Failure.reason(e));
      return fallback;
    }
  }
}
