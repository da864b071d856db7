package jobstats.epilog;

import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/** Drains the spool in batches, trying each entry less often as it ages. */
final class Worker {
  private static final int BATCH = 500;
  private static final long POLL_MILLIS = 25;
  private static final long LEAST_PAUSE_MILLIS = 64;
  private static final long LONGEST_PAUSE_MILLIS = 4096;

  private final Spool spool;
  private final List<SpoolHandler> handlers;
  private final InstantSource clock;
  private final Log log;
  private final Map<Path, Waiting> waiting = new HashMap<>();

  private record Waiting(SpoolEntry entry, long dueMillis) {}

  Worker(Spool spool, List<SpoolHandler> handlers, InstantSource clock, Log log) {
    this.spool = spool;
    this.handlers = handlers;
    this.clock = clock;
    this.log = log;
  }

  /** Does what is due, then rests. Returns whether the spool held anything. */
  boolean round() throws InterruptedException {
    List<Path> files = spool.files();
    waiting.keySet().retainAll(new HashSet<>(files));
    files.stream().filter(file -> !waiting.containsKey(file)).forEach(this::admit);
    long began = clock.millis();
    handlers.forEach(this::attempt);
    // Resting as long as the work took leaves Slurm's database at least half of its time.
    Thread.sleep(Math.clamp(clock.millis() - began, POLL_MILLIS, 500) + files.size() / 100);
    return !files.isEmpty();
  }

  private void admit(Path file) {
    try {
      spool
          .read(file, clock.instant())
          .ifPresent(
              entry -> {
                if (handlers.stream()
                    .noneMatch(handler -> handler.kind().equals(entry.text("kind")))) {
                  throw new Failure("the spool entry " + file + " is of an unknown kind");
                }
                waiting.put(file, new Waiting(entry, 0));
              });
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "; dropping it");
      remove(file);
    }
  }

  private void attempt(SpoolHandler handler) {
    long now = clock.millis();
    List<SpoolEntry> due =
        waiting.values().stream()
            // Entries that are due far ahead have seen the clock set back.
            .filter(
                w ->
                    (w.dueMillis() <= now || w.dueMillis() > now + LONGEST_PAUSE_MILLIS)
                        && w.entry().text("kind").equals(handler.kind()))
            .sorted(Comparator.comparingLong(Waiting::dueMillis))
            .limit(BATCH)
            .map(Waiting::entry)
            .toList();
    if (due.isEmpty()) {
      return;
    }
    List<SpoolEntry> over;
    try {
      over = handler.attempt(due);
    } catch (RuntimeException | OutOfMemoryError e) {
      // Kept, they would stop every later worker too.
      log.warn("dropping " + due.size() + " spool entries after an internal error: " + e);
      over = due;
    }
    due.forEach(entry -> waiting.put(entry.file(), new Waiting(entry, nextTry(entry))));
    for (SpoolEntry entry : over) {
      remove(entry.file());
      waiting.remove(entry.file());
    }
  }

  private void remove(Path file) {
    try {
      spool.remove(file);
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "; skipping it");
    }
  }

  /** Pauses are powers of two on one grid, so that retries fall into common batches. */
  private long nextTry(SpoolEntry entry) {
    long now = clock.millis();
    long pause =
        Long.highestOneBit(
            Math.clamp(
                (now - entry.time().toEpochMilli()) / 4, LEAST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS));
    return (now / pause + 1) * pause;
  }
}
