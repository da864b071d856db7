package jobstats.web.index;

import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import jobstats.energy.job.Energy;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageFacts;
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

  private static final int READ_ROWS = 2000;
  private static final int WRITE_ROWS = 40_000;

  private final JobFeed feed;
  private final UsageStore store;
  private final UsageFacts facts;
  private final long settingsHash;
  private final Lock writeLock;
  private final InstantSource clock;
  private final Map<Long, String> names = new ConcurrentHashMap<>();
  private final Sweep recent = new Sweep();
  private final Sweep all = new Sweep();
  private volatile List<UsageFact> running = List.of();
  private volatile Freshness freshness = Freshness.NONE;
  private volatile int generation = -1;
  private long filledFrom;

  /** Goes from the present back, and then starts again. */
  private static final class Sweep {
    private long until = Long.MAX_VALUE;
  }

  /**
   * Follows the feed's cluster.
   *
   * @param settingsHash of the settings that a job's figures depend on
   * @param writeLock is held while the index and {@link #running} would count a job twice
   */
  Follower(
      JobFeed feed,
      UsageStore store,
      UsageFacts facts,
      long settingsHash,
      Lock writeLock,
      InstantSource clock) {
    this.feed = feed;
    this.store = store;
    this.facts = facts;
    this.settingsHash = settingsHash;
    this.writeLock = writeLock;
    this.clock = clock;
  }

  List<UsageFact> running() {
    return running;
  }

  Freshness freshness() {
    return generation == store.generation() || freshness.fault().isPresent()
        ? freshness
        : Freshness.NONE;
  }

  void failed(String reason) {
    freshness =
        new Freshness(
            freshness.updated(),
            generation == store.generation() ? freshness.progress() : 0,
            Optional.of(reason));
  }

  /** Returns whether more is to be read at once. */
  boolean round() {
    long now = clock.instant().getEpochSecond();
    long newest = now / BATCH + 1;
    if (generation != store.generation()) {
      resume(now);
    }
    int generationAtStart = generation;
    List<UsageFact> open =
        read(feed.openKeys()).stream().filter(Entry::running).map(Entry::fact).toList();
    writeLock.lock();
    try {
      running = open;
    } finally {
      writeLock.unlock();
    }
    // Start at the last round, however long ago. Look ahead too, as Slurm's clock may be fast.
    long since =
        (Math.min(now, Long.parseLong(store.note(key("updated")).orElse("" + now)))
                - NEWEST_SECONDS)
            / BATCH;
    for (long until = newest + RECENT_SECONDS / BATCH; until > since; ) {
      long first = feed.sliceBefore(until, since);
      compare(first, until, now);
      until = first;
    }
    store.note(key("updated"), now);

    boolean behind;
    if (filledFrom > 0) {
      fill(now);
      behind = filledFrom > 0;
    } else {
      behind =
          sweep(recent, newest, newest - RECENT_SECONDS / BATCH, now) || sweep(all, newest, 0, now);
    }
    if (generationAtStart == store.generation()) {
      freshness =
          new Freshness(
              now,
              behind
                  ? progress(filledFrom > 0 ? filledFrom : Math.min(recent.until, all.until), now)
                  : 1,
              Optional.empty());
    }
    return behind;
  }

  private void resume(long now) {
    store.keepZone();
    names.putAll(store.names());
    filledFrom = Long.parseLong(store.note(key("filled from")).orElse("" + (now / BATCH + 1)));
    freshness = Freshness.NONE;
    generation = store.generation();
  }

  private void fill(long now) {
    for (long stop = System.nanoTime() + TURN.toNanos();
        filledFrom > 0 && System.nanoTime() - stop < 0; ) {
      long first = feed.sliceBefore(filledFrom, 0);
      compare(first, filledFrom, now);
      store.note(key("filled from"), first);
      filledFrom = first;
    }
  }

  /** Returns whether it had to stop amid changes. */
  private boolean sweep(Sweep sweep, long newest, long least, long now) {
    long turnEnd = System.nanoTime() + TURN.toNanos();
    long stop = System.nanoTime() + SWEEP.toNanos();
    boolean changed;
    do {
      long until = Math.min(sweep.until, newest);
      long first = until <= least ? least : feed.sliceBefore(until, least);
      changed = first < until && compare(first, until, now);
      sweep.until = first == least ? Long.MAX_VALUE : first;
      stop = changed ? System.nanoTime() + SWEEP.toNanos() : stop;
    } while (sweep.until != Long.MAX_VALUE && System.nanoTime() - Math.min(stop, turnEnd) < 0);
    return changed && sweep.until != Long.MAX_VALUE;
  }

  private double progress(long reached, long now) {
    long oldest = feed.oldest(now);
    return Math.clamp(
        (double) (now - Math.min(reached, now / BATCH) * BATCH)
            / (double) Math.max(1, now - oldest),
        0,
        0.99);
  }

  /** Reads again the batches that have changed or are due, and returns whether any had changed. */
  private boolean compare(long first, long until, long now) {
    // The digests come first, so that a change during the reading is found next time.
    Map<Long, Long> digests = feed.digests(first, until);
    Map<Long, UsageStore.Batch> known = store.batches(feed.cluster(), first, until);
    Map<Long, UsageStore.Batch> fresh = new HashMap<>();
    boolean changed = false;
    for (Map.Entry<Long, Long> batch : digests.entrySet()) {
      UsageStore.Batch old = known.get(batch.getKey());
      boolean differs = old == null || old.digest() != batch.getValue() + settingsHash;
      changed |= differs;
      if (differs || Objects.requireNonNull(old).goodUntil() <= now) {
        fresh.put(
            batch.getKey(), new UsageStore.Batch(batch.getValue() + settingsHash, Long.MAX_VALUE));
      }
    }
    if (fresh.isEmpty()) {
      return false;
    }
    List<Long> keys = feed.keys(new TreeSet<>(fresh.keySet()));
    int from = 0;
    do {
      int to = Math.min(keys.size(), from + WRITE_ROWS);
      List<Entry> ended =
          read(keys.subList(from, to)).stream().filter(entry -> !entry.running()).toList();
      // An external summary or a late intensity changes no digest. So such a job is read again
      // after a quarter of its age.
      ended.stream()
          .filter(Entry::provisional)
          .map(Entry::fact)
          .forEach(
              fact ->
                  fresh.computeIfPresent(
                      fact.end() / BATCH,
                      (_, batch) ->
                          new UsageStore.Batch(
                              batch.digest(),
                              now + Math.clamp((now - fact.end()) / 4, 1, 7 * 86_400))));
      put(ended.stream().map(Entry::fact).toList(), to == keys.size() ? fresh : Map.of());
      from = to;
    } while (from < keys.size());
    return changed;
  }

  private void put(List<UsageFact> ended, Map<Long, UsageStore.Batch> batches) {
    Set<List<Long>> open = running.stream().map(Follower::identity).collect(Collectors.toSet());
    Set<List<Long>> over =
        open.isEmpty()
            ? Set.of()
            : ended.stream()
                .map(Follower::identity)
                .filter(open::contains)
                .collect(Collectors.toSet());
    if (over.isEmpty()) {
      store.put(feed.cluster(), ended, batches);
      return;
    }
    writeLock.lock();
    try {
      store.put(feed.cluster(), ended, batches);
      running = running.stream().filter(fact -> !over.contains(identity(fact))).toList();
    } finally {
      writeLock.unlock();
    }
  }

  private static List<Long> identity(UsageFact fact) {
    return List.of(fact.rawId(), fact.submitted());
  }

  private record Entry(UsageFact fact, boolean running, boolean provisional) {}

  /** On two threads, so that the database works while summaries are decoded. */
  private List<Entry> read(List<Long> keys) {
    Assessments assessments = facts.assessments();
    boolean external = assessments.summaries().external().isPresent();
    boolean carbon = assessments.energy().flatMap(Energy::carbon).isPresent();
    return keys.stream()
        .gather(Gatherers.windowFixed(READ_ROWS))
        .gather(
            Gatherers.mapConcurrent(
                2,
                some ->
                    assessments.of(feed.rows(some), Effort.STORED).stream()
                        .map(
                            job ->
                                new Entry(
                                    named(facts.of(job)),
                                    job.job().running(),
                                    external
                                        || (carbon
                                            && job.bill().kwh().isPresent()
                                            && job.bill().grams().isEmpty())))
                        .toList()))
        .flatMap(List::stream)
        .toList();
  }

  /** A user who has left keeps the name that the index has. */
  private UsageFact named(UsageFact fact) {
    if (fact.groups().user().equals(Long.toString(fact.uid()))) {
      return fact.ofUser(names.getOrDefault(fact.uid(), fact.groups().user()));
    }
    names.putIfAbsent(fact.uid(), fact.groups().user());
    return fact;
  }

  private String key(String note) {
    return feed.cluster() + " " + note;
  }
}
