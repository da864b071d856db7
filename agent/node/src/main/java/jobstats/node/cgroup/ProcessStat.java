package jobstats.node.cgroup;

import java.util.Optional;

/**
 * A process's or a thread's {@code stat} file.
 *
 * @param name whatever its user chose, of at most 15 bytes
 * @param cpuSeconds of all its threads, without those of the children that it has waited for
 * @param started in ticks since the boot
 */
record ProcessStat(String name, boolean running, double cpuSeconds, int threads, long started) {
  private static final double TICKS_PER_SECOND = 100;
  private static final int LONGEST_NAME = 15;

  // The places of fields, counted from the state, which follows the name.
  private static final int USER_TICKS = 11;
  private static final int SYSTEM_TICKS = 12;
  private static final int THREADS = 17;
  private static final int STARTED = 19;

  /** Empty if it is gone. A name can hold anything, so it ends at the last bracket. */
  static Optional<ProcessStat> parse(String text) {
    int open = text.indexOf('(');
    int close = text.lastIndexOf(')');
    if (open < 0 || close < open) {
      return Optional.empty();
    }
    int[] starts = new int[STARTED + 2];
    for (int field = 0, at = close; field < starts.length; field++) {
      at = text.indexOf(' ', at) + 1;
      if (at == 0) {
        return Optional.empty();
      }
      starts[field] = at;
    }
    try {
      return Optional.of(
          new ProcessStat(
              text.substring(open + 1, Math.min(close, open + 1 + LONGEST_NAME)),
              text.charAt(starts[0]) == 'R',
              (number(text, starts, USER_TICKS) + number(text, starts, SYSTEM_TICKS))
                  / TICKS_PER_SECOND,
              (int) number(text, starts, THREADS),
              number(text, starts, STARTED)));
    } catch (NumberFormatException _) {
      return Optional.empty();
    }
  }

  private static long number(String text, int[] starts, int field) {
    return Long.parseLong(text, starts[field], starts[field + 1] - 1, 10);
  }
}
