package jobstats.node.traffic;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.node.collect.KernelFile;

/**
 * Finds the top of each stack of block devices. A volume counts, and not the partitions or disks
 * below it, so a mirror's bytes count once. Loop and RAM devices have no disk of their own.
 */
final class LocalDisks {
  private static final int SECTOR_BYTES = 512;

  /** One path to a multipath NVMe namespace, such as nvme0c1n1 to nvme0n1. */
  private static final Pattern NVME_PATH = Pattern.compile("(nvme\\d+)c\\d+(n\\d+)");

  private LocalDisks() {}

  static List<SysfsDevices.Device> in(File sys) {
    File block = new File(sys, "block");
    Set<String> below = new HashSet<>();
    Map<String, List<File>> paths = new HashMap<>();
    List<File> disks = new ArrayList<>();
    for (String name : KernelFile.namesIn(block)) {
      File disk = new File(block, name);
      List<String> slaves = KernelFile.namesIn(new File(disk, "slaves"));
      below.addAll(slaves);
      Matcher path = NVME_PATH.matcher(name);
      if (path.matches()) {
        paths.computeIfAbsent(path.group(1) + path.group(2), _ -> new ArrayList<>()).add(disk);
      } else if (!slaves.isEmpty() || new File(disk, "device").exists()) {
        disks.add(disk);
      }
    }
    return disks.stream()
        .filter(disk -> !below.contains(disk.getName()))
        // Older kernels count nothing on a namespace that has paths.
        .flatMap(disk -> tops(disk, below, paths.getOrDefault(disk.getName(), List.of(disk))))
        .map(top -> new File(top, "stat"))
        .map(
            stat ->
                new SysfsDevices.Device(
                    new SysfsDevices.Counter(stat, 2, SECTOR_BYTES),
                    new SysfsDevices.Counter(stat, 6, SECTOR_BYTES)))
        .toList();
  }

  /** The whole disk, unless a volume lies on one of its partitions: then the other partitions. */
  private static Stream<File> tops(File disk, Set<String> below, List<File> whole) {
    List<String> partitions =
        KernelFile.namesIn(disk).stream().filter(name -> name.startsWith(disk.getName())).toList();
    return partitions.stream().noneMatch(below::contains)
        ? whole.stream()
        : partitions.stream()
            .filter(name -> !below.contains(name))
            .map(name -> new File(disk, name));
  }
}
