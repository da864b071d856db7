package jobstats.insight.usage;

import java.util.Arrays;
import jobstats.insight.totals.Waits;

/** The waits of one group's jobs, at four bytes each. */
public final class WaitSample {
  private int[] seconds = new int[2];
  private int size;

  public void add(long wait) {
    if (size == seconds.length) {
      seconds = Arrays.copyOf(seconds, size + size / 2);
    }
    seconds[size++] = Math.clamp(wait, 0, Integer.MAX_VALUE);
  }

  public int size() {
    return size;
  }

  /** A wait that some job had: the 50th of 1, 2, 5 and 9 is 2. */
  public long percentile(int percent) {
    Arrays.sort(seconds, 0, size);
    return seconds[(int) Math.ceilDiv((long) percent * size, 100) - 1];
  }

  Waits waits() {
    return new Waits(percentile(50), percentile(90));
  }
}
