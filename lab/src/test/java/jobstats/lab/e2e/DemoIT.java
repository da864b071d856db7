package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Demo;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.Test;

/** The demo's program, as scripts/demo runs it. */
class DemoIT {
  @Test
  void showsEachSummaryInBothWays() {
    String out =
        Run.of(
                List.of(
                    System.getProperty("java.home") + "/bin/java",
                    "-Dproject.root=" + Checkout.root(),
                    "-cp",
                    System.getProperty("java.class.path"),
                    Demo.class.getName()),
                System.getenv(),
                "")
            .checked();

    List<Json> documents =
        Pattern.compile("^\\{$.*?^}$", Pattern.MULTILINE | Pattern.DOTALL)
            .matcher(out)
            .results()
            .map(match -> Comments.json(match.group()))
            .toList();
    assertThat(documents).hasSize(8);
    assertThat(documents.stream().gather(Gatherers.windowFixed(2)))
        .allSatisfy(
            pair ->
                assertThat(pair.getFirst())
                    .isEqualTo(SummaryJson.classicKeys((Json.Obj) pair.getLast())));
    assertThat(out).contains("\"gpu_w\"", "Wh (measured, with PUE 1.2)", "==== Job ");
    assertThat(out).contains("simulated", "gpu_utilization");
  }
}
