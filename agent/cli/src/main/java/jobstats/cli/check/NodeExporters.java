package jobstats.cli.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.targets.ListedNode;
import jobstats.cli.targets.TargetList;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.HostList;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Exporter;
import jobstats.core.series.KnownExporters;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.node.collect.CollectorThreads;

/**
 * What Prometheus has now of a cluster's exporters, by the short name of each node.
 *
 * @param scraped the nodes that have a target for the exporter of jobs
 * @param down those where it, or the GPUs' port, does not answer
 * @param serving those with that exporter's series, which a store can have without any target
 * @param versions of jobstats-node; empty text for a release that serves none
 */
public record NodeExporters(
    Set<String> scraped, Set<String> down, Set<String> serving, Map<String, String> versions) {
  public static NodeExporters ask(Metrics prometheus, String cluster, long now) {
    PrometheusConfig config = prometheus.config();
    // Every node's series in one answer, without a line for each job.
    String kept =
        Stream.of(
                "__name__",
                "job",
                "instance",
                config.nodeNames().label(),
                CollectorThreads.VERSION_LABEL)
            .distinct()
            .collect(Collectors.joining(", "));
    List<String> names =
        new ArrayList<>(List.of("up", NodeMetric.NODE_TIME, CollectorThreads.BUILD_INFO));
    config
        .exporters()
        .forEach(exporter -> names.addAll(exporter.metricNames(Set.of(Quantity.CPU_SECONDS))));
    Selector selector = config.within(cluster, Selector.named(names.stream().distinct().toList()));
    return of(prometheus.query("max by (" + kept + ") (" + selector + ")", now), config, cluster);
  }

  static NodeExporters of(List<Series> all, PrometheusConfig config, String cluster) {
    NodeNames names = config.nodeNames();
    Function<Series, String> node = series -> HostList.shortName(names.of(series, names.label()));
    Set<String> ports = new HashSet<>(KnownExporters.NODE_PORTS);
    Set<String> serving = new HashSet<>();
    Map<String, String> versions = new HashMap<>();
    for (Series series : all) {
      if (!series.name().equals("up")) {
        ports.add(port(series));
        serving.add(node.apply(series));
      }
      if (series.name().equals(CollectorThreads.BUILD_INFO)) {
        versions.put(node.apply(series), series.label(CollectorThreads.VERSION_LABEL));
      } else if (series.name().equals(NodeMetric.NODE_TIME)) {
        versions.putIfAbsent(node.apply(series), "");
      }
    }
    boolean readsGpuPort = TargetList.needsGpuPort(config.exporters().stream().map(Exporter::name));
    Map<String, Boolean> answers = new HashMap<>();
    Set<String> down = new HashSet<>();
    for (Series target : all.stream().filter(series -> series.name().equals("up")).toList()) {
      boolean up = target.samples().peak() > 0;
      boolean ofGpus = port(target).equals("" + TargetList.GPU_PORT);
      // Setup's entry has only our exporter, on whatever ports the site has chosen.
      boolean ours = target.label("job").equals(TargetList.jobName(cluster)) && !ofGpus;
      if (ours || ports.contains(port(target))) {
        answers.merge(node.apply(target), up, Boolean::logicalOr);
      }
      if (!up && (ours || (ofGpus && readsGpuPort))) {
        down.add(node.apply(target));
      }
    }
    answers.forEach(
        (name, up) -> {
          if (!up) {
            down.add(name);
          }
        });
    return new NodeExporters(answers.keySet(), down, serving, versions);
  }

  /** The nodes that Slurm has up, and whose exporter is down or not scraped. */
  public Set<String> lacking(List<ListedNode> nodes) {
    Set<String> lacking = new HashSet<>(unscraped(nodes));
    lacking.addAll(down(nodes));
    return lacking;
  }

  Set<String> unscraped(List<ListedNode> nodes) {
    return up(nodes, name -> !scraped.contains(name) && !serving.contains(name));
  }

  Set<String> down(List<ListedNode> nodes) {
    return up(nodes, down::contains);
  }

  /** Slurm's names for the nodes that it has up, and whose short name passes the test. */
  static Set<String> up(List<ListedNode> nodes, Predicate<String> test) {
    return nodes.stream()
        .filter(ListedNode::isUp)
        .map(ListedNode::name)
        .filter(name -> test.test(HostList.shortName(name)))
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static String port(Series series) {
    return series.label("instance").replaceFirst("^(.*:|.*)", "");
  }
}
