package jobstats.node.traffic;

import java.util.Map;

/** The mounts, disks or ports of one channel. No byte is counted by two of them. */
interface TrafficSource {
  /**
   * What one of them has counted.
   *
   * @param ageSeconds since it started from 0; NaN if it does not tell
   */
  record Reading(Counts counts, double ageSeconds) {
    Reading(double read, double written, double operations) {
      this(new Counts(read, written, operations), Double.NaN);
    }
  }

  /** By a name that lasts for as long as the counters do. */
  Map<String, Reading> read(long nowMillis);
}
