package jobstats.node.traffic;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.KernelLines;

/** What programs asked of Lustre's client. Reading these files asks no server. */
final class LustreMounts implements TrafficSource {
  private static final Set<String> METADATA =
      Set.of(
          "open",
          "close",
          "getattr",
          "setattr",
          "truncate",
          "readdir",
          "statfs",
          "create",
          "mknod",
          "link",
          "unlink",
          "symlink",
          "mkdir",
          "rmdir",
          "rename",
          "getxattr",
          "setxattr",
          "listxattr",
          "removexattr");

  /** The place depends on the version. */
  private final List<File> places;

  private final KernelLines lines;

  LustreMounts(File proc, File sys, KernelLines lines) {
    places = List.of(new File(proc, "fs/lustre/llite"), new File(sys, "kernel/debug/lustre/llite"));
    this.lines = lines;
  }

  @Override
  public Map<String, Reading> read(long nowMillis) {
    Map<String, Reading> readings = new HashMap<>();
    for (File place : places) {
      for (String mount : KernelFile.namesIn(place)) {
        if (!readings.containsKey(mount)) {
          read(new File(place, mount + "/stats")).ifPresent(found -> readings.put(mount, found));
        }
      }
    }
    return readings;
  }

  /** A line is {@code NAME COUNT samples [UNIT] MIN MAX SUM}, and is absent until its first use. */
  private Optional<Reading> read(File stats) {
    double[] sums = new double[3];
    boolean whole =
        lines.forEach(
            stats,
            line -> {
              String name = line.word(0);
              sums[0] += name.equals("read_bytes") ? line.number(6) : 0;
              sums[1] += name.equals("write_bytes") ? line.number(6) : 0;
              sums[2] += METADATA.contains(name) ? line.number(1) : 0;
            });
    return whole ? Optional.of(new Reading(sums[0], sums[1], sums[2])) : Optional.empty();
  }
}
