package jobstats.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Optional;
import java.util.Set;
import jobstats.cli.check.Controller;
import jobstats.core.slurm.SlurmSettings;
import org.junit.jupiter.api.Test;

class AllowSetupTest {
  @Test
  void aPrometheusOnAnotherHostIsLetIn() {
    SetupStep step = step("jobs,usage", "https://metrics.example.org/prometheus").orElseThrow();

    assertThat(step.title()).contains("on n[1-2],");
    assertThat(step.text()).contains("--allow metrics.example.org ");
    assertThat(step("jobs", "http://[fd00::7]:9090").orElseThrow().text())
        .contains("--allow fd00::7 ");
    assertThat(step("usage", "http://metrics:9090").orElseThrow().title())
        .contains("program names");
  }

  @Test
  void oneOnAControllerNeedsNothing() {
    assertThat(step("jobs", "http://head2.example.org:9090")).isEmpty();
    assertThat(step("jobs", "http://10.0.0.1:9090")).isEmpty();
  }

  private static Optional<SetupStep> step(String privateData, String url) {
    SlurmSettings settings =
        SlurmSettings.parse(
            "SlurmctldHost[0] = head1(10.0.0.1)\nSlurmctldHost[1] = head2\nPrivateData = "
                + privateData);
    return new AllowSetup(new Controller(settings), URI.create(url)).before(Set.of("n1", "n2"));
  }
}
