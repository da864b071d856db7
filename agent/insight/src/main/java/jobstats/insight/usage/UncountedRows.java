package jobstats.insight.usage;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.core.job.Job;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one listing that wait for Slurm's own counts, in eight bytes each. All are added
 * before the first is taken. Thread-safe.
 */
final class UncountedRows {
  private final LongStream.Builder added = LongStream.builder();
  private final BitSet taken = new BitSet();
  private long @Nullable [] sorted;

  synchronized void add(Job job) {
    added.add(key(job));
  }

  /** Returns whether the row was still waiting, which it then no longer is. */
  synchronized boolean take(Job job) {
    int at = Arrays.binarySearch(keys(), key(job));
    if (at < 0 || taken.get(at)) {
      return false;
    }
    taken.set(at);
    return true;
  }

  synchronized int waiting() {
    return keys().length - taken.cardinality();
  }

  synchronized long[] waitingIds() {
    long[] keys = keys();
    return IntStream.range(0, keys.length)
        .filter(at -> !taken.get(at))
        .mapToLong(at -> keys[at] >>> 32)
        .toArray();
  }

  private long[] keys() {
    if (sorted == null) {
      sorted = added.build().sorted().toArray();
    }
    return sorted;
  }

  private static long key(Job job) {
    return job.rawId() << 32 | (job.start() & 0xffffffffL);
  }
}
