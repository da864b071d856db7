package jobstats.insight.usage;

import java.util.Arrays;
import jobstats.insight.totals.Waits;

/** The waits of one group's jobs, at four bytes each. */
final class WaitSample {
  private int[] seconds = new int[2];
  private int size;

  void add(long wait) {
    if (size == seconds.length) {
      seconds = Arrays.copyOf(seconds, size + size / 2);
    }
    seconds[size++] = Math.clamp(wait, 0, Integer.MAX_VALUE);
  }

  /** Each is a wait that some job had: the median of 1, 2, 5 and 9 is 2. */
  Waits waits() {
    Arrays.sort(seconds, 0, size);
    return new Waits(
        seconds[Math.ceilDiv(size, 2) - 1], seconds[(int) Math.ceilDiv(9L * size, 10) - 1]);
  }
}
