package jobstats.node.traffic;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import jobstats.node.collect.KernelLines;

/** Devices whose counters are files in sysfs. They are looked for far less often than read. */
final class SysfsDevices implements TrafficSource {
  private static final long LIST_MILLIS = 15_000;

  /** The word of a file that holds a count. */
  record Counter(File file, int word, int bytesPerUnit) {}

  record Device(Counter read, Counter written) {}

  private final Supplier<List<Device>> finder;
  private final KernelLines lines;
  private List<Device> devices = List.of();
  private long listedAt = -LIST_MILLIS;

  SysfsDevices(Supplier<List<Device>> finder, KernelLines lines) {
    this.finder = finder;
    this.lines = lines;
  }

  @Override
  public Map<String, Reading> read(long nowMillis) {
    if (Math.abs(nowMillis - listedAt) >= LIST_MILLIS) {
      devices = finder.get();
      listedAt = nowMillis;
    }
    Map<String, Reading> readings = new HashMap<>();
    for (Device device : devices) {
      readings.put(
          device.read().file().getPath(),
          new Reading(bytes(device.read()), bytes(device.written()), 0));
    }
    return readings;
  }

  private double bytes(Counter counter) {
    double[] count = {Double.NaN};
    lines.forEach(counter.file(), line -> count[0] = line.number(counter.word()));
    return count[0] * counter.bytesPerUnit();
  }
}
