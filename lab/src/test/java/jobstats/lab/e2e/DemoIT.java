package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Demo;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.Test;

/** The demo's program, as scripts/demo runs it. */
@OwnCluster
class DemoIT {
  @Test
  void showsTheReportTheAdviceTheSummaryAndTheGuardInTwoScreens() {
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

    assertThat(out)
        .contains(
            "simulated",
            "Overall Utilization",
            "#SBATCH --mem=8G",
            "Wh (measured, with PUE 1.2)",
            "\"gpu_utilization\"")
        .containsPattern("(?m)^\\d+ .* 0% +2 +00:00:\\d\\d .* stuck$")
        .containsPattern("(?m)^\\d+ +warn ");
    assertThat(out.lines()).hasSizeLessThan(100);
  }
}
