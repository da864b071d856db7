package jobstats.cli.targets;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;

/**
 * Turns nodes into the JSON of Prometheus's discovery, one target a line. A target's instance is
 * Slurm's name for the node, so that its series stay the same when its address changes.
 *
 * @param labels for every target
 * @param gpuPort scraped on the nodes with GPUs
 */
public record TargetList(
    Map<String, String> labels, Address address, int port, OptionalInt gpuPort) {
  public static final int PORT = 9306;
  public static final int GPU_PORT = 9445;

  /** Those whose series jobstats-node serves on its second port. */
  private static final Set<String> GPU_EXPORTERS = Set.of("nvidia", "nvidia-legacy", "amd");

  /** Which of NodeAddr, NodeHostname and NodeName is scraped. */
  public enum Address {
    ADDR,
    HOSTNAME,
    NAME
  }

  /** The name of the entry in {@code scrape_configs} that setup gives a cluster's list. */
  public static String jobName(String cluster) {
    return "jobstats-" + cluster;
  }

  public static Map<String, String> labelsOf(PrometheusConfig config, String cluster) {
    return config
        .clusterLabel()
        .map(label -> Map.of(label, config.labelValue(cluster)))
        .orElse(Map.of());
  }

  /** Whether any of these exporters reads what the GPU port serves. */
  public static boolean needsGpuPort(Stream<String> exporters) {
    return exporters.anyMatch(GPU_EXPORTERS::contains);
  }

  /** The nodes that a list names. */
  static Set<String> nodesIn(Json list) {
    return list.elements().stream()
        .flatMap(target -> target.at("labels").at("instance").text().stream())
        .map(instance -> instance.replaceFirst(":\\d+$", ""))
        .collect(Collectors.toSet());
  }

  String text(List<ListedNode> nodes) {
    List<ListedNode> existing =
        nodes.stream()
            .filter(ListedNode::exists)
            .sorted(Comparator.comparing(ListedNode::name))
            .toList();
    Map<String, List<ListedNode>> byHost =
        existing.stream().collect(Collectors.groupingBy(this::host));
    StringJoiner lines = new StringJoiner(",\n", "[\n", "\n]\n").setEmptyValue("[]\n");
    for (ListedNode node : existing) {
      // One exporter under two names would give a job's series twice.
      boolean taken =
          byHost.getOrDefault(host(node), List.of()).stream()
              .anyMatch(other -> !other.equals(node) && (other.isUp() || !node.isUp()));
      String host = taken ? node.name() : host(node);
      lines.add(line(node, host, port));
      if (node.hasGpus()) {
        gpuPort.ifPresent(second -> lines.add(line(node, host, second)));
      }
    }
    return lines.toString();
  }

  private String host(ListedNode node) {
    return switch (address) {
      case ADDR -> node.address();
      case HOSTNAME -> node.hostName();
      case NAME -> node.name();
    };
  }

  private String line(ListedNode node, String host, int number) {
    Fields all = Json.object().put("instance", node.name() + ":" + number);
    labels.forEach(all::put);
    String target = (host.contains(":") ? "[" + host + "]" : host) + ":" + number;
    return JsonWriter.compact(
        Json.object()
            .put("targets", Json.array(Stream.of(Json.of(target))))
            .put("labels", all)
            .build());
  }
}
