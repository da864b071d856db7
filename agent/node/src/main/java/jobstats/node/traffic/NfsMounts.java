package jobstats.node.traffic;

import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import jobstats.node.collect.KernelLines;

/** What went to and from NFS servers. Reading these files asks no server. */
final class NfsMounts implements TrafficSource {
  /**
   * On the line of events: attributes fetched, opens, lookups, listings, attributes set, closes.
   */
  private static final int[] METADATA_EVENTS = {1, 5, 6, 13, 14, 18};

  private final File proc;
  private final KernelLines lines;

  private static final class Mount {
    private final String point;
    private double age = Double.NaN;
    private double read = Double.NaN;
    private double written = Double.NaN;
    private double operations;

    Mount(String point) {
      this.point = point;
    }

    void take(KernelLines line) {
      if (line.is(0, "age:")) {
        age = line.number(1);
      } else if (line.is(0, "bytes:")) {
        read = line.number(5);
        written = line.number(6);
      } else if (line.is(0, "events:")) {
        operations = IntStream.of(METADATA_EVENTS).mapToDouble(line::number).sum();
      }
    }
  }

  NfsMounts(File proc, KernelLines lines) {
    this.proc = proc;
    this.lines = lines;
  }

  /** Mounts that share their counters have one device number. */
  @Override
  public Map<String, Reading> read(long nowMillis) {
    // The unit's own mounts lack /home.
    File process = new File(proc, new File(proc, "1/mountstats").canRead() ? "1" : "self");
    List<Mount> mounts = new ArrayList<>();
    lines.forEach(
        new File(process, "mountstats"),
        line -> {
          if (line.is(0, "device")) {
            if (isNfs(line, 7)) {
              mounts.add(new Mount(line.word(4)));
            }
          } else if (!mounts.isEmpty() && Double.isNaN(mounts.getLast().read)) {
            mounts.getLast().take(line);
          }
        });
    Map<String, Queue<String>> devices = mounts.isEmpty() ? Map.of() : devicesByPoint(process);
    Map<String, Reading> readings = new HashMap<>();
    for (Mount mount : mounts) {
      Queue<String> stacked = devices.get(mount.point);
      if (stacked != null && !stacked.isEmpty()) {
        readings.putIfAbsent(
            stacked.remove(),
            new Reading(new Counts(mount.read, mount.written, mount.operations), mount.age));
      }
    }
    return readings;
  }

  private Map<String, Queue<String>> devicesByPoint(File process) {
    Map<String, Queue<String>> devices = new HashMap<>();
    lines.forEach(
        new File(process, "mountinfo"),
        line -> {
          if (isNfs(line, line.indexOf("-") + 1)) {
            devices.computeIfAbsent(line.word(4), _ -> new ArrayDeque<>(1)).add(line.word(2));
          }
        });
    return devices;
  }

  private static boolean isNfs(KernelLines line, int word) {
    return line.is(word, "nfs") || line.is(word, "nfs4");
  }
}
