package jobstats.web.index;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.insight.usage.UsageFact;
import jobstats.web.job.JobFeed;

/**
 * Keeps one cluster's part of the index equal to Slurm's table. That has no index on the time of a
 * change, so batches of rows are compared by their digests: the newest in every round, and the
 * others in turn, in a small share of the time.
 */
final class Follower {
  private static final int BATCH = JobFeed.BATCH_SECONDS;
  private static final long NEWEST_SECONDS = 1800;
  private static final long RECENT_SECONDS = 2 * 86_400;

  /** How long a sweep goes on in one round after its last change. */
  private static final Duration SWEEP = Duration.ofMillis(300);

  /** The most that a sweep or the first filling takes in one round. */
  private static final Duration TURN = Duration.ofSeconds(5);

  private static final int RETRY_BATCHES = 100;
  private static final long RETRY_PAUSE_SECONDS = 20;

  private final JobFeed feed;
  private final BatchCopier copier;
  private final UsageStore store;
  private final Snapshot snapshot;
  private final LongPredicate mayBePurged;
  private final Sweep recent = new Sweep();
  private final Sweep all = new Sweep();
  private final Sweep lacking = new Sweep();
  private long retried;
  private IndexCoverage coverage = IndexCoverage.NONE;
  private volatile Freshness freshness = Freshness.NONE;
  private volatile int generation = -1;

  /** Goes from the present back, and then starts again. */
  private static final class Sweep {
    private long until = Long.MAX_VALUE;
  }

  private record Slice(long first, long until) {}

  /**
   * Follows the feed's cluster.
   *
   * @param mayBePurged whether Slurm's settings let it purge a job that ended at this second
   */
  Follower(
      JobFeed feed,
      BatchCopier copier,
      UsageStore store,
      Snapshot snapshot,
      LongPredicate mayBePurged) {
    this.feed = feed;
    this.copier = copier;
    this.store = store;
    this.snapshot = snapshot;
    this.mayBePurged = mayBePurged;
  }

  List<UsageFact> running() {
    return copier.running();
  }

  Freshness freshness() {
    Freshness last = freshness;
    return generation == store.generation() ? last : Freshness.NONE.failed(last.fault());
  }

  void failed(String reason) {
    freshness = freshness.failed(Optional.of(reason));
  }

  /** Answers from what the file has, until Slurm has been asked. */
  void resume(int opening) {
    copier.resume();
    coverage = store.coverages().getOrDefault(feed.cluster(), IndexCoverage.NONE);
    freshness = Freshness.stored(coverage);
    generation = opening;
  }

  /** Returns whether more is to be read at once. */
  boolean round(long now) {
    long newest = now / BATCH + 1;
    boolean wasFilled = coverage.isFilled();
    List<Loss> losses = coverage.losses();
    checkLosses(now);
    copier.readRunning(now);
    // Start at the last round, however long ago. Look ahead too, as Slurm's clock may be fast.
    long last = coverage.updated() == 0 ? now : Math.min(now, coverage.updated());
    long since = (last - NEWEST_SECONDS) / BATCH;
    for (long until = newest + RECENT_SECONDS / BATCH; until > since; ) {
      long first = feed.sliceBefore(until, since);
      copier.compare(first, until, now);
      until = first;
    }
    keep(coverage.updatedAt(now, running().stream().mapToLong(UsageFact::start).min().orElse(now)));

    boolean behind;
    if (wasFilled) {
      behind =
          sweep(recent, newest, newest - RECENT_SECONDS / BATCH, now)
              || sweep(all, newest, 0, now)
              || retry(now);
    } else {
      fill(newest, now);
      behind = !coverage.isFilled();
    }
    // An index that is called complete can be recovered.
    if (coverage.isFilled() != wasFilled || !coverage.losses().equals(losses)) {
      snapshot.save(now);
    } else if (wasFilled) {
      snapshot.saveIfDue(now);
    }
    freshness = new Freshness(now, progress(now), Optional.empty(), true, coverage.losses());
    return behind;
  }

  /** Jobs are lost only as far as Slurm no longer has them. */
  private void checkLosses(long now) {
    List<Loss> losses = coverage.losses();
    Optional<Loss> absence =
        coverage.unreadUntil(now).filter(unread -> mayBePurged.test(unread.from()));
    if (absence.isPresent() || !losses.stream().allMatch(Loss::checked)) {
      long oldest = feed.oldest(now);
      keep(
          coverage.withLosses(
              Stream.concat(losses.stream(), absence.stream())
                  .flatMap(loss -> loss.checkedAgainst(oldest).stream())
                  .distinct()
                  .toList()));
    }
  }

  /** Two slices at a time, so that one is read while the other is written. */
  private void fill(long newest, long now) {
    long stop = System.nanoTime() + TURN.toNanos();
    Stream.iterate(
            sliceBefore(Math.min(newest, coverage.filledFrom())),
            slice -> slice.until() > 0 && System.nanoTime() - stop < 0,
            slice -> sliceBefore(slice.first()))
        .gather(
            Gatherers.mapConcurrent(
                2,
                slice -> {
                  copier.compare(slice.first(), slice.until(), now);
                  return slice;
                }))
        .forEachOrdered(slice -> keep(coverage.filledBackTo(slice.first())));
  }

  private Slice sliceBefore(long until) {
    return new Slice(feed.sliceBefore(until, 0), until);
  }

  /** Returns whether it had to stop amid changes. */
  private boolean sweep(Sweep sweep, long newest, long least, long now) {
    long turnEnd = System.nanoTime() + TURN.toNanos();
    long stop = System.nanoTime() + SWEEP.toNanos();
    boolean changed;
    do {
      long until = Math.min(sweep.until, newest);
      long first = until <= least ? least : feed.sliceBefore(until, least);
      changed = first < until && copier.compare(first, until, now);
      sweep.until = first == least ? Long.MAX_VALUE : first;
      stop = changed ? System.nanoTime() + SWEEP.toNanos() : stop;
    } while (sweep.until != Long.MAX_VALUE && System.nanoTime() - Math.min(stop, turnEnd) < 0);
    return changed && sweep.until != Long.MAX_VALUE;
  }

  /**
   * Reads again some of the batches for which a source failed, and pauses unless that helps.
   * Returns whether it had to stop while it did.
   */
  private boolean retry(long now) {
    if (Math.abs(now - retried) < RETRY_PAUSE_SECONDS) {
      return false;
    }
    for (long stop = System.nanoTime() + TURN.toNanos(); System.nanoTime() - stop < 0; ) {
      NavigableMap<Long, UsageStore.Batch> some =
          store.lackingBatches(feed.cluster(), lacking.until, RETRY_BATCHES);
      lacking.until = some.size() < RETRY_BATCHES ? Long.MAX_VALUE : some.firstKey();
      if (!copier.retry(some, now)) {
        retried = now;
        return false;
      }
    }
    return true;
  }

  private double progress(long now) {
    if (coverage.isFilled()) {
      return 1;
    }
    long read = now - Math.min(coverage.filledFrom(), now / BATCH) * BATCH;
    return Math.clamp((double) read / (double) Math.max(1, now - feed.oldest(now)), 0, 0.99);
  }

  private void keep(IndexCoverage changed) {
    store.keep(Map.of(feed.cluster(), changed));
    coverage = changed;
  }
}
