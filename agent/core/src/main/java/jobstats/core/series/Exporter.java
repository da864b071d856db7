package jobstats.core.series;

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
