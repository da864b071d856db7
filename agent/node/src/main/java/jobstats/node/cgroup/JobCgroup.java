package jobstats.node.cgroup;

import java.io.File;
import java.util.List;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Labels;

/** One job's cgroup, in either version. What cannot be read is NaN. */
sealed interface JobCgroup permits CgroupV1, CgroupV2 {
  /** The directory that counts its CPU time, and has its steps. */
  File directory();

  /** The names of its steps' directories. */
  default List<String> steps() {
    return KernelFile.namesIn(directory()).stream()
        .filter(name -> name.startsWith("step_"))
        .toList();
  }

  /** The files behind the next two, which are read each second. */
  List<File> sampledFiles();

  double cpuSeconds(KernelFile file);

  /** Its rss plus shmem. This leaves memory.stat in {@code file}. */
  double heldBytes(KernelFile file);

  /**
   * What else in memory.stat it cannot do without: mapped and locked files, and the kernel's memory
   * that cannot be reclaimed.
   */
  double pinnedBytes(KernelFile stat);

  double swapBytes(KernelFile file);

  /** One for each size of page, if Slurm has enabled that controller. */
  List<File> hugePageFiles();

  /** The cgroup at or below which a step's tasks are. */
  File tasksOf(String step);

  double oomKills(KernelFile file);

  /** The seconds in which some task waited for {@code cpu}, {@code memory} or {@code io}. */
  double waitSeconds(KernelFile file, String resource);

  double cpus(KernelFile file);

  double limitBytes(KernelFile file);

  double uid(KernelFile file, File proc);

  /** The rest of Princeton's series. */
  void write(KernelFile file, Exposition out, Labels labels);

  static double orZero(double value) {
    return Double.isNaN(value) ? 0 : value;
  }

  /**
   * The bytes of files that are mapped or locked, of the {@code cached} ones that are not shmem.
   * The kernel counts mapped shmem in {@code mapped} too, so this can be too much but never too
   * little. Locked files are the cached ones that are not {@code evictable}.
   */
  static double pinnedFiles(double cached, double mapped, double unevictable, double evictable) {
    double locked = orZero(Math.min(unevictable, cached - evictable));
    return Math.max(0, Math.max(orZero(Math.min(mapped, cached)), locked));
  }

  /** The CPUs in a list such as {@code 0-3,8}. */
  static double count(String list) {
    double count = 0;
    for (String range : list.split(",", -1)) {
      int dash = range.indexOf('-');
      try {
        count +=
            dash < 0
                ? Math.min(1, Integer.parseInt(range) + 1)
                : Integer.parseInt(range.substring(dash + 1))
                    - Integer.parseInt(range.substring(0, dash))
                    + 1;
      } catch (NumberFormatException _) {
        return Double.NaN;
      }
    }
    return count;
  }

  /** The CPUs of the nearest directory, from {@code start} upwards, whose file lists any. */
  static double nearestCpus(KernelFile file, File start, String name) {
    File directory = start;
    for (int up = 0; up < 3 && directory != null; up++, directory = directory.getParentFile()) {
      String list = file.load(directory, name).text();
      if (!list.isEmpty()) {
        return count(list);
      }
    }
    return Double.NaN;
  }
}
