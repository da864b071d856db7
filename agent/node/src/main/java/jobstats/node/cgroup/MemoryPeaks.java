package jobstats.node.cgroup;

import java.io.File;
import java.util.List;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.JobCounters;
import jobstats.node.collect.KernelFile;

/** The peaks of a job's memory. Those besides rss and shmem are served only where they matter. */
final class MemoryPeaks {
  private static final long PAUSE_MILLIS = 5000;

  /**
   * Swap and huge pages take further files, and change slowly. A job that is no longer new, and has
   * had none, gets so many pauses between two looks.
   */
  private static final int PAUSES_WITHOUT = 3;

  private static final int NEW_READINGS = 6;

  /** Every job has some mapped libraries and page tables. */
  private static final double LEAST_EXCESS_BYTES = 32e6;

  private static final double LEAST_EXCESS_SHARE = 0.05;

  private final JobCgroup cgroup;
  private List<File> hugePageFiles = List.of();
  private boolean countsSwap;
  private double swap;
  private double countedHugePages;
  private double resident;
  private long readAt;
  private int readings;

  MemoryPeaks(JobCgroup cgroup) {
    this.cgroup = cgroup;
  }

  /** {@code mappedHugePages} are what the job's processes show, for a cgroup that counts none. */
  void sample(
      KernelFile file,
      JobCounters counters,
      double mappedHugePages,
      long nowMillis,
      boolean thorough) {
    boolean timeIsUp = readings == 0 || Math.abs(nowMillis - readAt) >= PAUSE_MILLIS;
    if (timeIsUp) {
      readAt = nowMillis;
      // Slurm enables the controllers just after it makes the directory.
      if (readings++ < 2) {
        hugePageFiles = cgroup.hugePageFiles();
        countsSwap = cgroup.swapBytes(file) >= 0;
      }
    }
    boolean due = timeIsUp || thorough;
    boolean looks =
        thorough
            || (timeIsUp
                && (readings <= NEW_READINGS
                    || readings % PAUSES_WITHOUT == 0
                    || swap + countedHugePages > 0));
    if (looks) {
      swap = countsSwap ? JobCgroup.orZero(cgroup.swapBytes(file)) : 0;
      countedHugePages = 0;
      hugePageFiles.forEach(size -> countedHugePages += JobCgroup.orZero(file.load(size).number()));
    }
    double held = cgroup.heldBytes(file);
    if (due || held > counters.get(NodeMetric.MEMORY_PEAK)) {
      counters.raise(NodeMetric.MEMORY_PEAK, held);
      double counted = hugePageFiles.isEmpty() ? file.field("hugetlb") : countedHugePages;
      double hugePages = counted >= 0 ? counted : mappedHugePages;
      // Between two readings of the swap, what it held may have come back.
      double swapped = looks ? Math.max(0, swap - JobCgroup.orZero(file.field("swapcached"))) : 0;
      double needed = held + cgroup.pinnedBytes(file) + hugePages + swapped;
      resident = needed > resident ? needed : resident;
      serve(counters, NodeMetric.SWAP_PEAK, swap, 0);
      serve(counters, NodeMetric.HUGE_PAGES_PEAK, hugePages, 0);
      serve(
          counters,
          NodeMetric.RESIDENT_PEAK,
          resident,
          counters.get(NodeMetric.MEMORY_PEAK) * (1 + LEAST_EXCESS_SHARE) + LEAST_EXCESS_BYTES);
    }
  }

  /** Once it is served, it is kept up to date. */
  private static void serve(JobCounters counters, NodeMetric what, double bytes, double above) {
    if (bytes > above || counters.get(what) >= 0) {
      counters.raise(what, bytes);
    }
  }
}
