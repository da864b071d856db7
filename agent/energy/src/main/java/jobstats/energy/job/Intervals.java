package jobstats.energy.job;

import jobstats.core.series.Window;

/**
 * Time in intervals of one sampling period. They are counted from 1970, so that every batch of jobs
 * sees the same intervals.
 *
 * @param origin the start of interval 0, in milliseconds
 */
record Intervals(long origin, long period, int size) {
  /** Samples further apart than this many periods say nothing of the time between them. */
  static final int LONGEST_GAP = 3;

  /** A series further than this many periods from a window has no effect on it. */
  static final int REACH = LONGEST_GAP + 2;

  static Intervals over(Window window, long period) {
    long first = Math.floorDiv(window.first(), period);
    return new Intervals(
        first * period, period, (int) (Math.floorDiv(window.last(), period) - first + 1));
  }

  long start(int interval) {
    return origin + interval * period;
  }

  int at(long time) {
    return Math.clamp(Math.floorDiv(time - origin, period), 0, size - 1);
  }

  /** Calls {@code each} for every interval's part of the time from {@code from} to {@code to}. */
  void cut(long from, long to, Piece each) {
    for (int i = at(from), last = at(to); i <= last; i++) {
      long first = Math.max(from, start(i));
      long end = Math.min(to, start(i + 1));
      if (end > first) {
        each.accept(i, first, end);
      }
    }
  }

  /** Takes a stretch of time that lies in one interval. */
  interface Piece {
    void accept(int interval, long from, long to);
  }
}
