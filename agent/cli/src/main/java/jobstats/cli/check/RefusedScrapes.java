package jobstats.cli.check;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.HostList;
import jobstats.core.prometheus.ActiveTargets;
import jobstats.core.series.NodeNames;
import jobstats.energy.gpu.Node;

/** The targets that look like jobstats-node on this cluster, and answer Prometheus with 403. */
public record RefusedScrapes(List<ActiveTargets.Target> targets, NodeNames names) {
  public static RefusedScrapes among(
      ActiveTargets all, PrometheusConfig config, String cluster, List<Node> nodes) {
    NodeNames names = config.nodeNames();
    Set<String> own =
        nodes.stream().map(node -> HostList.shortName(node.name())).collect(Collectors.toSet());
    return new RefusedScrapes(
        all.targets().stream()
            .filter(ActiveTargets.Target::answers403)
            .filter(
                target ->
                    target.pool().contains("jobstats")
                        || target.up().label("instance").matches(".*:(9306|9445)"))
            .filter(
                target ->
                    own.contains(node(target, names))
                        || config
                            .clusterLabel()
                            .map(target.up()::label)
                            .filter(config.labelValue(cluster)::equals)
                            .isPresent())
            .toList(),
        names);
  }

  public Set<String> nodes() {
    return targets.stream().map(target -> node(target, names)).collect(Collectors.toSet());
  }

  private static String node(ActiveTargets.Target target, NodeNames names) {
    return HostList.shortName(names.of(target.up(), names.label()));
  }
}
