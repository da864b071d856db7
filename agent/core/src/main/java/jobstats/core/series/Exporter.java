package jobstats.core.series;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The names, labels and units of one exporter.
 *
 * @param jobLabel the label that holds the job's id, unless there is an owner metric
 * @param ownerMetric a metric whose value is the id of the job that holds a GPU
 * @param match labels that the whole job's series have, as against a step's
 * @param prefixes what may stand before each metric's name
 * @param nodeLabel the label that names the node, if it is not the site's usual one
 * @param metrics several for a load or a power are alternatives, best first; others are added up
 */
public record Exporter(
    String name,
    String jobLabel,
    Optional<String> ownerMetric,
    Map<String, String> match,
    List<String> prefixes,
    Optional<String> nodeLabel,
    GpuLabels gpuLabels,
    Map<Quantity, List<Metric>> metrics) {

  /** The labels that hold a GPU's number, its MIG slice and its model. */
  public record GpuLabels(String number, String slice, String model) {
    public static final GpuLabels NONE = new GpuLabels("", "", "");
  }

  public boolean watchesNodes() {
    return metrics.keySet().stream().anyMatch(quantity -> !quantity.ofGpu());
  }

  public boolean watchesGpus() {
    return metrics.keySet().stream().anyMatch(Quantity::ofGpu);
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
    String card = series.label(gpuLabels.number());
    String slice = series.label(gpuLabels.slice());
    return new Place(
        names.of(series, nodeLabel(names)), slice.isEmpty() ? card : card + "." + slice);
  }

  boolean isNamed(Series series, Metric metric) {
    String full = series.name();
    return full.endsWith(metric.name())
        && prefixes.contains(full.substring(0, full.length() - metric.name().length()));
  }
}
