package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Checkout;
import org.junit.jupiter.api.Test;

/** RolloutIT shows that the product serves the metrics that these rules use. */
class AlertRulesIT {
  static final Path RULES = Checkout.root().resolve("integrations/prometheus/jobstats.rules.yaml");
  private static final Path TESTS =
      Checkout.root().resolve("lab/src/test/resources/rules-test.yaml");

  @Test
  void promtoolAcceptsTheRulesAndTheirTests() {
    assertThat(run("promtool", "check", "rules", RULES.toString())).contains("SUCCESS");
    assertThat(run("promtool", "test", "rules", TESTS.toString())).contains("SUCCESS");
  }

  @Test
  void eachAlertIsDocumentedAndTestedBothFiringAndQuiet() throws IOException {
    List<String> alerts =
        Pattern.compile("alert: (\\w+)")
            .matcher(Files.readString(RULES))
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(alerts)
        .isNotEmpty()
        .allSatisfy(
            alert -> {
              assertThat(TESTS)
                  .content()
                  .contains(
                      "alertname: " + alert + "}",
                      "alertname: " + alert + "\n        exp_alerts:\n");
              assertThat(Checkout.root().resolve("docs/alerts.md"))
                  .content()
                  .contains("`" + alert + "`");
            });
  }

  private static String run(String... command) {
    return new Command(List.of(command), System.getenv(), Duration.ofMinutes(5)).run();
  }
}
