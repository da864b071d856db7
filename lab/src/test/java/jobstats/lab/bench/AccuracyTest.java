package jobstats.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.truth.Numbers;
import org.junit.jupiter.api.Test;

class AccuracyTest {
  private static final SyntheticJob JOB =
      new SyntheticJob("lab", 1, 1_700_000_000, 1_700_000_600, List.of(Host.named("g1")), 4, 1, 7);

  @Test
  void findsNoErrorInTheTruth() {
    assertThat(Accuracy.of(List.of(JOB), List.of(SummaryJson.write(JOB.truth()))))
        .isEqualTo(new Accuracy(1, 0, 0));
  }

  @Test
  void countsAMissingFigureAsWhollyWrong() {
    double utilization =
        Numbers.of(SummaryJson.write(JOB.truth())).get("nodes/g1/gpu_utilization/0");

    assertThat(Accuracy.of(List.of(JOB), List.of(new Json.Obj(Map.of()))))
        .isEqualTo(new Accuracy(0, 100, utilization));
  }
}
