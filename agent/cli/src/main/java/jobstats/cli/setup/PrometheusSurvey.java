package jobstats.cli.setup;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.targets.TargetList;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.prometheus.ActiveTargets;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Exporter;
import jobstats.core.series.KnownExporters;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Ownership;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;
import jobstats.energy.gpu.Node;

/**
 * What Prometheus shows of this cluster's nodes.
 *
 * @param targets the {@code up} series of the exporters that watch jobs, over the last minutes
 */
record PrometheusSurvey(
    Metrics prometheus,
    ActiveTargets active,
    String slurmCluster,
    Selector ofNodes,
    long now,
    List<Series> targets) {
  private static final long LOOK_SECONDS = 600;
  private static final int MOST_NODES = 200;

  /** A failure if the server does not answer. */
  static PrometheusSurvey of(
      Metrics prometheus, ActiveTargets active, String cluster, List<Node> nodes, long second) {
    // A target can have its latest sample, or its only one, within this second.
    long now = second + 1;
    NodeNames names = prometheus.config().nodeNames();
    // The nodes with GPUs first, as they have every kind of exporter.
    Set<String> some =
        nodes.stream()
            .sorted(Comparator.comparing(node -> node.gpus().isEmpty()))
            .limit(MOST_NODES)
            .map(Node::name)
            .collect(Collectors.toSet());
    Selector ofNodes = new Selector(List.of()).matches(names.label(), names.regex(some));
    PrometheusSurvey survey =
        new PrometheusSurvey(prometheus, active, cluster, ofNodes, now, List.of());
    Set<String> serving = new HashSet<>();
    Stream.concat(
            Stream.of(NodeMetric.NODE_TIME),
            prometheus.config().available().stream()
                .flatMap(exporter -> exporter.metricNames(Set.of(Quantity.CPU_SECONDS)).stream()))
        .distinct()
        .forEach(
            name ->
                survey
                    .instances(ofNodes.is("__name__", name))
                    .forEach(series -> serving.add(series.label("instance"))));
    List<Series> targets =
        prometheus
            .samples(
                ofNodes.is("__name__", "up"), new Window((now - LOOK_SECONDS) * 1000, now * 1000))
            .stream()
            .filter(
                target ->
                    serving.contains(target.label("instance"))
                        || KnownExporters.NODE_PORTS.contains(
                            target.label("instance").replaceFirst(".*:", "")))
            .filter(target -> !isOfAnotherCluster(target, prometheus.config(), cluster))
            .toList();
    List<Series> labelled =
        targets.stream()
            .filter(
                target ->
                    prometheus
                        .config()
                        .clusterLabel()
                        .map(target::label)
                        .equals(Optional.of(prometheus.config().labelValue(cluster))))
            .toList();
    return new PrometheusSurvey(
        prometheus, active, cluster, ofNodes, now, labelled.isEmpty() ? targets : labelled);
  }

  /** Two clusters can have nodes of one name. Setup names each one's entry after its label. */
  private static boolean isOfAnotherCluster(
      Series target, PrometheusConfig config, String cluster) {
    String job = target.label("job");
    return !job.equals(TargetList.jobName(cluster))
        && config
            .clusterLabel()
            .map(target::label)
            .map(TargetList::jobName)
            .equals(Optional.of(job));
  }

  /** Whether the nodes are scraped by setup's entry, or will be. */
  boolean hasOnlyOurTargets() {
    return targets.stream()
        .allMatch(target -> target.label("job").equals(TargetList.jobName(slurmCluster)));
  }

  /** As the server says. Where it does not, empty until a target has been scraped twice. */
  Optional<Duration> interval() {
    return active.intervalOf(targets).or(() -> Series.latestGap(targets));
  }

  /** The value of the targets' cluster label, which is empty if they have none. */
  Optional<String> cluster(String label) {
    return targets.stream().map(target -> target.label(label)).findFirst();
  }

  /** The exporters with series. An idle CPU exporter has none, so the default is cgroup. */
  List<String> exporters() {
    List<Exporter> found =
        prometheus.config().available().stream().filter(this::hasSeries).toList();
    List<String> names = new ArrayList<>(found.stream().map(Exporter::name).toList());
    if (found.stream().noneMatch(Exporter::watchesNodes)) {
      names.addFirst("cgroup");
    }
    // The two have the same series, and only a job on a GPU tells them apart.
    if (names.contains("nvidia-legacy")) {
      names.remove(
          instances(ofNodes.is("__name__", "nvidia_gpu_jobId").matches("jobid", ".+")).isEmpty()
              ? "nvidia"
              : "nvidia-legacy");
    }
    return names;
  }

  private boolean hasSeries(Exporter exporter) {
    Selector selector =
        switch (exporter.ownership()) {
          case Ownership.Value(String metric) -> ofNodes.is("__name__", metric);
          case Ownership.Labelled id when exporter.watchesNodes() ->
              ofNodes
                  .oneOf("__name__", exporter.metricNames(Set.of(Quantity.CPU_SECONDS)))
                  .matches(id.label(), ".+");
          default ->
              ofNodes.oneOf("__name__", exporter.metricNames(Set.of(Quantity.GPU_MEMORY_USED)));
        };
    return !instances(selector).isEmpty();
  }

  private List<Series> instances(Selector selector) {
    return prometheus.query("count by (instance) (last_over_time(" + selector + "[1d]))", now);
  }
}
