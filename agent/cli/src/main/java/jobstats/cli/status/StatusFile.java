package jobstats.cli.status;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.Labels;

/** The metrics that a timer's pass over one cluster leaves, in Prometheus's text format. */
public final class StatusFile {
  public static final String SUFFIX = ".prom";

  private final Path file;
  private final String cluster;
  private final Exposition series = new Exposition(Set.of());

  public StatusFile(Path directory, String cluster) {
    this.file = directory.resolve(cluster + SUFFIX);
    this.cluster = cluster;
  }

  /** With the label {@code cluster}. */
  public void add(String name, double value) {
    add(name, Map.of("cluster", cluster), value);
  }

  public void add(String name, Map<String, String> labels, double value) {
    Labels all = Labels.NONE;
    for (Map.Entry<String, String> label : new TreeMap<>(labels).entrySet()) {
      all = all.with(label.getKey(), label.getValue());
    }
    series.add(name, all, value);
  }

  public void write() {
    PublicFile.replace(file, series.text());
  }
}
