package jobstats.web.identity;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.function.Supplier;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.process.Deadline;
import jobstats.core.slurm.Slurm;
import jobstats.insight.usage.AccountManagers;

/**
 * The accounts' managers, from Slurm at most half a minute ago. While Slurm does not answer, only
 * the configuration counts, so that no right outlives its withdrawal.
 */
public final class KnownManagers implements Supplier<AccountManagers> {
  private static final Duration FRESH = Duration.ofSeconds(30);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final LoadingCache<AccountManagers, AccountManagers> known;
  private final AccountManagers configured;

  public KnownManagers(Config site, Log log) {
    configured = AccountManagers.of(site);
    Slurm slurm = new Slurm(site.slurm(), log);
    known =
        Caffeine.newBuilder()
            .refreshAfterWrite(FRESH.dividedBy(3))
            .expireAfterWrite(FRESH)
            .build(
                own -> {
                  try {
                    return Deadline.after(PATIENCE).await(() -> own.with(slurm));
                  } catch (Failure e) {
                    log.warn("coordinators and sub-accounts are not known: " + Failure.reason(e));
                    return own;
                  }
                });
  }

  @Override
  public AccountManagers get() {
    return known.get(configured);
  }
}
