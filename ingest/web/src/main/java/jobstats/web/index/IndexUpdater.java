package jobstats.web.index;

import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.Slurm;
import jobstats.insight.usage.UsageFacts;
import jobstats.web.job.JobFeed;
import jobstats.web.state.StateDirectory;

/** Does all writing to the index, a round at a time. */
final class IndexUpdater {
  private static final Duration TURN = Duration.ofSeconds(5);

  /** Each long job that ends outdates last month again. */
  private static final long MONTHS_PAUSE_SECONDS = 600;

  private final UsageStore store;
  private final Recovery recovery;
  private final Snapshot snapshot;
  private final Map<String, Follower> followers = new LinkedHashMap<>();
  private final Slurm slurm;
  private final InstantSource clock;
  private final Log log;
  private int generation = -1;
  private long monthsAdded;

  /**
   * Follows each feed.
   *
   * @param writeLock keeps readers out while they would count a job twice
   */
  IndexUpdater(
      Config site,
      UsageStore store,
      List<JobFeed> feeds,
      UsageFacts facts,
      Lock writeLock,
      InstantSource clock,
      Log log) {
    MonthFiles files =
        new MonthFiles(store.file(), new StateDirectory(store.file().sibling("snapshot")));
    this.store = store;
    this.recovery = new Recovery(store, files, log);
    this.snapshot = new Snapshot(store, files, log);
    this.slurm = facts.assessments().slurm();
    this.clock = clock;
    this.log = log;
    long method = method(site);
    for (JobFeed feed : feeds) {
      BatchCopier copier =
          new BatchCopier(feed, new AttemptReader(feed, facts), store, snapshot, method, writeLock);
      followers.put(feed.cluster(), new Follower(feed, copier, store, snapshot, this::mayBePurged));
    }
  }

  /** When this changes, every job that Slurm still has is worked out again. */
  private static long method(Config site) {
    return Stream.of(
                "energy",
                "carbon",
                "gpus",
                "notes",
                "workloads",
                "guard",
                "prometheus",
                "external_database")
            .map(section -> site.root().get(section).spelling())
            .toList()
            .hashCode()
        + ((long) UsageFacts.REVISION << 32);
  }

  Follower follower(String cluster) {
    return Objects.requireNonNull(followers.get(cluster));
  }

  boolean isFilled() {
    return followers.values().stream().allMatch(follower -> follower.freshness().isFilled());
  }

  /** Returns whether more is to be done at once. */
  boolean round() {
    int opening = store.generation();
    try {
      if (generation != opening) {
        resume(opening);
        generation = opening;
      }
    } catch (RuntimeException e) {
      report(e, followers.values());
      return false;
    }
    boolean behind = false;
    for (Follower follower : followers.values()) {
      try {
        behind |= follower.round(now());
      } catch (RuntimeException e) {
        report(e, List.of(follower));
      }
    }
    return behind || addUpMonths();
  }

  /** Returns whether months are left. Until they are added up, their days and attempts answer. */
  private boolean addUpMonths() {
    if (Math.abs(now() - monthsAdded) < MONTHS_PAUSE_SECONDS) {
      return false;
    }
    try {
      for (long stop = System.nanoTime() + TURN.toNanos(); store.addUpMonth(now()); ) {
        if (System.nanoTime() - stop > 0) {
          return true;
        }
      }
    } catch (RuntimeException e) {
      log.warn("usage of long periods is slow, as months cannot be added up: " + Failure.report(e));
    }
    monthsAdded = now();
    return false;
  }

  void close() {
    snapshot.save(now());
    store.close();
  }

  private void resume(int opening) {
    store.file().open();
    monthsAdded = 0;
    snapshot.resume(recovery.run(followers.keySet(), now()), opening);
    // The sums of another time zone's days can answer until those of this one are made.
    if (!store.hasDays()) {
      store.keepZone();
    }
    followers.values().forEach(follower -> follower.resume(opening));
    store.keepZone();
    snapshot.save(now());
  }

  private void report(RuntimeException fault, Collection<Follower> affected) {
    log.warn("the usage index is not kept up to date: " + Failure.report(fault));
    affected.forEach(follower -> follower.failed(Failure.reason(fault)));
  }

  /** If slurmdbd does not say, it may. */
  private boolean mayBePurged(long end) {
    try {
      return AccountingRules.ask(slurm)
          .purgedBefore(clock.instant().atZone(ZoneOffset.UTC))
          .filter(time -> time.toEpochSecond() > end)
          .isPresent();
    } catch (Failure _) {
      return true;
    }
  }

  private long now() {
    return clock.instant().getEpochSecond();
  }
}
