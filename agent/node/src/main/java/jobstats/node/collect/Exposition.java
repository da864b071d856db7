package jobstats.node.collect;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The series of one scrape. A name that ends in {@code _total} is a counter's. */
public final class Exposition {
  /** The series of Princeton's two exporters, and our own. */
  public enum Part {
    CGROUP,
    GPU,
    OWN
  }

  private final Set<Part> parts;
  private final Map<String, List<MetricFamilySamples.Sample>> families = new LinkedHashMap<>();

  public Exposition(Set<Part> parts) {
    this.parts = parts;
  }

  public boolean wants(Part part) {
    return parts.contains(part);
  }

  /** NaN stands for a value that is not known, and is left out. */
  public void add(String name, Labels labels, double value) {
    if (!Double.isNaN(value)) {
      families
          .computeIfAbsent(name, _ -> new ArrayList<>())
          .add(new MetricFamilySamples.Sample(name, labels.names(), labels.values(), value));
    }
  }

  public void writeTo(Writer out) throws IOException {
    List<MetricFamilySamples> all = new ArrayList<>();
    families.forEach(
        (name, samples) ->
            all.add(
                new MetricFamilySamples(
                    name,
                    name.endsWith("_total")
                        ? io.prometheus.client.Collector.Type.COUNTER
                        : io.prometheus.client.Collector.Type.GAUGE,
                    "",
                    samples)));
    TextFormat.write004(out, Collections.enumeration(all));
  }

  Exposition blank() {
    return new Exposition(parts);
  }

  void addAll(Exposition other) {
    other.families.forEach(
        (name, samples) -> families.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(samples));
  }
}
