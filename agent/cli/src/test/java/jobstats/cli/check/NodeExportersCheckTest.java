package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import jobstats.cli.targets.ListedNode;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import jobstats.node.collect.CollectorThreads;
import org.junit.jupiter.api.Test;

class NodeExportersCheckTest {
  private static final PrometheusConfig CONFIG =
      Config.of(Optional.empty(), YamlFile.parse("", "test")).prometheus();
  private static final List<ListedNode> NODES =
      ListedNode.parse(
          """
          NodeName=n1 State=IDLE
          NodeName=n2 State=MIXED
          NodeName=n3 State=IDLE+DRAIN
          NodeName=n4 State=ALLOCATED
          NodeName=n5 State=IDLE
          NodeName=n6 State=IDLE
          NodeName=off1 State=DOWN
          NodeName=off2 State=IDLE+DRAIN+NOT_RESPONDING
          NodeName=off3 State=IDLE+POWERED_DOWN
          """);

  @Test
  void namesTheNodesThatSlurmHasUpAndPrometheusLacks() {
    NodeExporters exporters =
        NodeExporters.of(
            List.of(
                up("n1.example.org:7000", 1),
                series(NodeMetric.NODE_TIME, "n1.example.org:7000", "", 1),
                up("n1.example.org:9100", 0),
                up("n2:9306", 0),
                up("n2:9100", 1),
                up("n3:9306", 1),
                up("n3:9445", 0),
                up("n4:9100", 1),
                up("n6:9306", 0),
                up("off1:9306", 0),
                up("off2:9306", 0)),
            CONFIG,
            "lab");

    assertThat(NodeExportersCheck.missing(exporters, NODES, Set.of("n6")))
        .allMatch(finding -> finding.level() == CheckResult.Level.FAULT)
        .map(CheckResult::text)
        .satisfiesExactly(
            text -> assertThat(text).contains("scrapes no exporter on n[4-5],"),
            text -> assertThat(text).contains("does not answer on n[2-3],"));
  }

  @Test
  void nodesThatAreOffAreNoFault() {
    List<Series> targets =
        IntStream.rangeClosed(1, 6).mapToObj(i -> up("n" + i + ":9306", 1)).toList();

    assertThat(
            NodeExportersCheck.missing(NodeExporters.of(targets, CONFIG, "lab"), NODES, Set.of()))
        .map(CheckResult::level)
        .containsExactly(CheckResult.Level.PASS);
  }

  @Test
  void namesTheOldOnesButNoNewerAndNoOtherExporter() {
    NodeExporters exporters =
        NodeExporters.of(
            List.of(
                version("n1", "1.10.0 (abc)"),
                series(NodeMetric.NODE_TIME, "n1:9306", "", 1),
                series(NodeMetric.NODE_TIME, "n2:9306", "", 1),
                version("n3", "1.9.0 (abc)"),
                version("n4", "1.10.0 (def)"),
                version("n5", "2.0.0 (abc)"),
                series("cgroup_cpu_total_seconds", "n6:9306", "", 1),
                version("off1", "1.9.0 (abc)")),
            CONFIG,
            "lab");

    assertThat(NodeExportersCheck.old(exporters, NODES, "1.10.0 (abc)"))
        .map(CheckResult::text)
        .satisfiesExactly(
            text -> assertThat(text).contains("on n2 is old: it does not tell"),
            text -> assertThat(text).contains("on n4 is another build"),
            text -> assertThat(text).contains("on n3 is old: 1.9.0"));
  }

  private static Series up(String instance, double value) {
    return series("up", instance, "", value);
  }

  private static Series version(String node, String version) {
    return series(CollectorThreads.BUILD_INFO, node + ":9306", version, 1);
  }

  private static Series series(String name, String instance, String version, double value) {
    Samples.Builder samples = new Samples.Builder(1);
    samples.add(0, value);
    return new Series(name, Map.of("instance", instance, "version", version), samples.take());
  }
}
