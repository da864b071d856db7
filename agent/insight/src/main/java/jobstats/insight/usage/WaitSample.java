package jobstats.insight.usage;

import java.util.Arrays;
import jobstats.insight.totals.Waits;

/**
 * The waits of one group's jobs, at four bytes each. Once there are many, the short ones are only
 * counted by their second, which is as exact.
 */
public final class WaitSample {
  /** 18 hours. Their counts take as much room as so many waits. */
  private static final int COUNTED_SECONDS = 1 << 16;

  private static final int BANDS = 256;

  private int[] counts = new int[0];
  private int[] listed = new int[2];
  private int listedSize;
  private int size;

  public void add(long wait) {
    if (size++ == COUNTED_SECONDS) {
      counts = new int[COUNTED_SECONDS];
      int before = listedSize;
      listedSize = 0;
      for (int i = 0; i < before; i++) {
        keep(listed[i]);
      }
    }
    keep(Math.clamp(wait, 0, Integer.MAX_VALUE));
  }

  public int size() {
    return size;
  }

  /** A wait that some job had: the 50th of 1, 2, 5 and 9 is 2. */
  public long percentile(int percent) {
    int rank = (int) Math.ceilDiv((long) percent * size, 100);
    for (int wait = 0; wait < counts.length; wait++) {
      rank -= counts[wait];
      if (rank <= 0) {
        return wait;
      }
    }
    return listedAt(rank);
  }

  public Waits waits() {
    return new Waits(percentile(50), percentile(90));
  }

  /** Sorts only the waits of the band that has this rank, which is many times as fast. */
  private int listedAt(int rank) {
    if (listedSize < BANDS) {
      Arrays.sort(listed, 0, listedSize);
      return listed[rank - 1];
    }
    int[] inBand = new int[BANDS];
    for (int i = 0; i < listedSize; i++) {
      inBand[bandOf(listed[i])]++;
    }
    int band = 0;
    int before = 0;
    while (before + inBand[band] < rank) {
      before += inBand[band++];
    }
    int[] near = new int[inBand[band]];
    for (int i = 0, found = 0; found < near.length; i++) {
      if (bandOf(listed[i]) == band) {
        near[found++] = listed[i];
      }
    }
    Arrays.sort(near);
    return near[rank - before - 1];
  }

  /** Eight bands to each doubling: a float's exponent, and its first three binary digits. */
  private static int bandOf(int wait) {
    return (Float.floatToRawIntBits((float) wait + 1) - Float.floatToRawIntBits(1)) >> 20;
  }

  private void keep(int wait) {
    if (wait < counts.length) {
      counts[wait]++;
      return;
    }
    if (listedSize == listed.length) {
      listed = Arrays.copyOf(listed, listedSize + listedSize / 2);
    }
    listed[listedSize++] = wait;
  }
}
