package jobstats.web.index;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import jobstats.insight.usage.UsageFact;
import jobstats.web.index.AttemptReader.Outlook;
import jobstats.web.index.AttemptReader.Reading;
import jobstats.web.index.UsageStore.Batch;
import jobstats.web.job.JobFeed;

/** Copies batches of one cluster's rows into the index, and keeps its running jobs. Thread-safe. */
final class BatchCopier {
  private static final int WRITE_ROWS = 25_000;
  private static final long LONGEST_WAIT_SECONDS = 7 * 86_400;

  private final JobFeed feed;
  private final AttemptReader reader;
  private final UsageStore store;
  private final Snapshot snapshot;
  private final long method;
  private final Lock writeLock;
  private volatile List<UsageFact> running = List.of();

  /**
   * Copies the feed's rows.
   *
   * @param method a hash of the arithmetic and the settings that a job's figures depend on
   * @param writeLock is held while the index and {@link #running} would count a job twice
   */
  BatchCopier(
      JobFeed feed,
      AttemptReader reader,
      UsageStore store,
      Snapshot snapshot,
      long method,
      Lock writeLock) {
    this.feed = feed;
    this.reader = reader;
    this.store = store;
    this.snapshot = snapshot;
    this.method = method;
    this.writeLock = writeLock;
  }

  List<UsageFact> running() {
    return running;
  }

  /** Begins anew on a file that has just been opened. */
  void resume() {
    reader.remember(store.names());
  }

  void readRunning(long now) {
    List<UsageFact> open =
        reader.read(feed.openKeys(), now).stream()
            .filter(Reading::running)
            .map(row -> row.attempt().fact())
            .toList();
    writeLock.lock();
    try {
      running = open;
    } finally {
      writeLock.unlock();
    }
  }

  /** Copies the batches that have changed or are due, and returns whether any had changed. */
  boolean compare(long first, long until, long now) {
    // The digests come first, so that a change during the reading is found next time.
    Map<Long, Long> digests = feed.digests(first, until);
    Map<Long, Batch> known = store.batches(feed.cluster(), first, until);
    Map<Long, Batch> wanted = new HashMap<>();
    boolean changed = false;
    for (Map.Entry<Long, Long> batch : digests.entrySet()) {
      long digest = batch.getValue() + method;
      Batch old = known.get(batch.getKey());
      changed |= old == null || old.digest() != digest;
      if (old == null || old.digest() != digest || old.goodUntil() <= now) {
        wanted.put(batch.getKey(), Batch.settled(digest));
      }
    }
    copy(wanted, now);
    return changed;
  }

  /** Copies batches that lacked something, and returns whether any no longer does. */
  boolean retry(Map<Long, Batch> lacking, long now) {
    Map<Long, Batch> wanted = new HashMap<>();
    lacking.forEach((number, old) -> wanted.put(number, Batch.settled(old.digest())));
    copy(wanted, now);
    return wanted.values().stream().anyMatch(batch -> !batch.lacking());
  }

  /** Notes in {@code batches} which of them must be read again. */
  private void copy(Map<Long, Batch> batches, long now) {
    if (batches.isEmpty()) {
      return;
    }
    NavigableSet<Long> numbers = new TreeSet<>(batches.keySet());
    Map<Long, Long> batchOfKey = feed.keys(numbers);
    List<Long> keys = List.copyOf(batchOfKey.keySet());
    int from = 0;
    do {
      int to = Math.min(keys.size(), from + WRITE_ROWS);
      List<Reading> ended =
          reader.read(keys.subList(from, to), now).stream().filter(row -> !row.running()).toList();
      for (Reading row : ended) {
        if (row.outlook() != Outlook.FINAL) {
          long age = now - row.attempt().fact().end();
          batches.computeIfPresent(
              batchOfKey.get(row.key()),
              (_, batch) ->
                  new Batch(
                      batch.digest(),
                      now + Math.clamp(age / 4, 1, LONGEST_WAIT_SECONDS),
                      batch.lacking() || row.outlook() == Outlook.LACKING));
        }
      }
      put(ended.stream().map(Reading::attempt).toList(), to == keys.size() ? batches : Map.of());
      from = to;
    } while (from < keys.size());
  }

  private synchronized void put(List<IndexedAttempt> ended, Map<Long, Batch> batches) {
    Set<List<Long>> open = running.stream().map(UsageStore::identity).collect(Collectors.toSet());
    Set<List<Long>> over =
        ended.stream()
            .map(row -> UsageStore.identity(row.fact()))
            .filter(open::contains)
            .collect(Collectors.toSet());
    if (over.isEmpty()) {
      snapshot.outdate(store.put(feed.cluster(), ended, batches));
      return;
    }
    writeLock.lock();
    try {
      snapshot.outdate(store.put(feed.cluster(), ended, batches));
      running = running.stream().filter(fact -> !over.contains(UsageStore.identity(fact))).toList();
    } finally {
      writeLock.unlock();
    }
  }
}
