package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import org.junit.jupiter.api.Test;

class NodeProblemsCheckTest {
  private static final NodeNames NAMES = new NodeNames("instance", Map.of(), Optional.empty());

  @Test
  void fiveThousandNodesWithOneProblemAreOneLine() {
    List<Series> problems =
        IntStream.rangeClosed(1, 5000)
            .mapToObj(node -> problem("g%04d.example.org".formatted(node), "no_driver", "Load it."))
            .toList();

    assertThat(NodeProblemsCheck.findings(problems, NAMES))
        .containsExactly(CheckResult.fault("no_driver on g[0001-5000]: Load it."));
  }

  @Test
  void scatteredNodesWithDetailsOfTheirOwnStayShortAndTheCommonestLeads() {
    List<Series> problems =
        IntStream.range(0, 5000)
            .mapToObj(
                node ->
                    problem(
                        "g" + 2 * node, "gpu_owner_unclear", node < 900 ? "Usual." : "GPU " + node))
            .toList();

    List<CheckResult> findings = NodeProblemsCheck.findings(problems, NAMES);

    assertThat(findings).hasSize(4).allMatch(finding -> finding.text().length() < 350);
    assertThat(findings.getFirst().text()).endsWith("(900 in all): Usual.");
    assertThat(findings.getLast().text()).contains("(4098 in all), with other details");
  }

  @Test
  void reasonsAreBoundedToo() {
    List<Series> problems =
        IntStream.range(0, 100).mapToObj(reason -> problem("g1", "r" + reason, "")).toList();

    assertThat(NodeProblemsCheck.findings(problems, NAMES)).hasSize(13);
  }

  private static Series problem(String node, String reason, String detail) {
    return new Series(
        "jobstats_node_problem",
        Map.of("instance", node + ":9306", "reason", reason, "detail", detail),
        Samples.NONE);
  }
}
