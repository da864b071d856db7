package jobstats.node.rapl;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.node.collect.Collector;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Labels;

/** The energy of each socket and of its memory, in counters that do not wrap around. */
public final class RaplCollector implements Collector {
  private static final Pattern DIRECTORY = Pattern.compile("intel-rapl:(\\d+)(:\\d+)?");

  private final KernelFile file = new KernelFile();
  private final List<Zone> zones = new ArrayList<>();

  private static final class Zone {
    private final File counter;
    private final Labels labels;
    private final double range;
    private double last = Double.NaN;
    private double wrapped;

    Zone(File counter, Labels labels, double range) {
      this.counter = counter;
      this.labels = labels;
      this.range = range;
    }

    /** In microjoules; NaN if it cannot be read. */
    double read(KernelFile file) {
      double now = file.load(counter).number();
      wrapped += now < last ? (range >= last ? range : last) : 0;
      last = Double.isNaN(now) ? last : now;
      return wrapped + now;
    }
  }

  /** The other zones lie within the package, or repeat it. */
  public RaplCollector(Path sys) {
    File powercap = sys.resolve("class/powercap").toFile();
    for (String name : KernelFile.namesIn(powercap)) {
      Matcher parts = DIRECTORY.matcher(name);
      File directory = new File(powercap, name);
      String kind = file.load(directory, "name").text();
      if (parts.matches() && (kind.startsWith("package") || kind.equals("dram"))) {
        Labels labels =
            Labels.NONE
                .with("rapl_zone", kind.replaceFirst("-.*", ""))
                .with("index", parts.group(1));
        zones.add(
            new Zone(
                new File(directory, "energy_uj"),
                labels,
                file.load(directory, "max_energy_range_uj").number()));
      }
    }
  }

  @Override
  public void sample(long nowMillis) {
    zones.forEach(zone -> zone.read(file));
  }

  @Override
  public void write(Exposition out, long nowMillis) {
    if (out.wants(Exposition.Part.OWN)) {
      zones.forEach(
          zone -> out.add("jobstats_rapl_joules_total", zone.labels, zone.read(file) / 1e6));
    }
  }
}
