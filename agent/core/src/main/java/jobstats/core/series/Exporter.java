package jobstats.core.series;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The names, labels and units of one exporter.
 *
 * @param match labels that the whole job's series have, as against a step's
 * @param prefixes what may stand before each metric's name
 * @param nodeLabel the label that names the node, if it is not the site's usual one
 * @param sumOver labels that tell apart the parts of a node's figure, such as its cores
 * @param metrics several for a load or a power are alternatives, best first; others are added up
 */
public record Exporter(
    String name,
    Ownership ownership,
    Map<String, String> match,
    List<String> prefixes,
    Optional<String> nodeLabel,
    List<String> sumOver,
    GpuLabels gpuLabels,
    Map<Quantity, List<Metric>> metrics) {

  public Exporter tiedBy(String newName, Ownership other) {
    return new Exporter(newName, other, match, prefixes, nodeLabel, sumOver, gpuLabels, metrics);
  }

  /** This exporter, with the metrics of these full names as its only quantity. */
  public Exporter ofDetails(Collection<String> names) {
    return new Exporter(
        name,
        ownership,
        match,
        List.of(""),
        nodeLabel,
        sumOver,
        gpuLabels,
        Map.of(Quantity.GPU_DETAIL, names.stream().map(Metric::of).toList()));
  }

  /** Above this, a sample of the metric with that full name is a marker for "no value". */
  public double most(String fullName) {
    double most = Quantity.GPU_DETAIL.most();
    for (Map.Entry<Quantity, List<Metric>> entry : metrics.entrySet()) {
      for (Metric metric : entry.getValue()) {
        if (prefixes.stream().anyMatch(prefix -> fullName.equals(prefix + metric.name()))) {
          most = Math.min(most, entry.getKey().most() / metric.scale());
        }
      }
    }
    return most;
  }

  public boolean watchesNodes() {
    return metrics.keySet().stream().anyMatch(quantity -> !quantity.ofGpu());
  }

  public boolean watchesGpus() {
    return metrics.keySet().stream().anyMatch(Quantity::ofGpu);
  }

  /** Whether a job's data lacks something without its GPUs. Nobody has named a flagged exporter. */
  public boolean owesGpus() {
    return watchesGpus() && !(ownership instanceof Ownership.Flag);
  }

  /** The full names of the metrics behind {@code wanted}, sorted. */
  public List<String> metricNames(Set<Quantity> wanted) {
    return metrics.entrySet().stream()
        .filter(entry -> wanted.contains(entry.getKey()))
        .flatMap(entry -> entry.getValue().stream())
        .flatMap(metric -> prefixes.stream().map(prefix -> prefix + metric.name()))
        .distinct()
        .sorted()
        .toList();
  }

  public String nodeLabel(NodeNames names) {
    return nodeLabel.orElse(names.label());
  }

  public Place placeOf(Series series, NodeNames names) {
    return new Place(names.of(series, nodeLabel(names)), gpuLabels.key(series));
  }

  boolean isNamed(Series series, Metric metric) {
    String full = series.name();
    return full.endsWith(metric.name())
        && prefixes.contains(full.substring(0, full.length() - metric.name().length()));
  }
}
