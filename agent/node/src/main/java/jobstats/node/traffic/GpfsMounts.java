package jobstats.node.traffic;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.KernelLines;

/**
 * What programs asked of GPFS. Only root's mmpmon can tell, so jobstats-node-gpfs.service runs it,
 * and keeps its last answer to {@code fs_io_s} in a file for each file system.
 */
record GpfsMounts(File directory, KernelLines lines) implements TrafficSource {
  /** Opens, closes, listings and inode updates. */
  private static final List<String> METADATA = List.of("_oc_", "_cc_", "_dir_", "_iu_");

  @Override
  public Map<String, Reading> read(long nowMillis) {
    Map<String, Reading> readings = new HashMap<>();
    for (String name : KernelFile.namesIn(directory)) {
      // A file is empty for a moment while it is written.
      for (int tries = 0; tries < 2 && !readings.containsKey(name); tries++) {
        lines.forEach(
            new File(directory, name),
            line -> {
              if (line.is(0, "_fs_io_s_") && value(line, "_rc_") == 0) {
                double operations = METADATA.stream().mapToDouble(key -> value(line, key)).sum();
                readings.put(
                    name, new Reading(value(line, "_br_"), value(line, "_bw_"), operations));
              }
            });
      }
    }
    return readings;
  }

  /** Without the key this is the first word, which is no number. */
  private static double value(KernelLines line, String key) {
    return line.number(line.indexOf(key) + 1);
  }
}
