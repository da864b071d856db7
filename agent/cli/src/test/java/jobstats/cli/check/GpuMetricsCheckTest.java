package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import jobstats.core.series.GpuMetric;
import org.junit.jupiter.api.Test;

class GpuMetricsCheckTest {
  private static final List<GpuMetric> ENTRIES =
      List.of(
          new GpuMetric("SM", "sm_util", GpuMetric.Operation.AVG),
          new GpuMetric("Power", "power", GpuMetric.Operation.AVG));

  @Test
  void onlyAMetricWithoutSeriesGetsAWarning() {
    assertThat(GpuMetricsCheck.findings(ENTRIES, Set.of("power")))
        .singleElement()
        .matches(result -> result.level() == CheckResult.Level.WARNING)
        .matches(result -> result.text().startsWith("sm_util has no series"));
    assertThat(GpuMetricsCheck.findings(ENTRIES, Set.of("power", "sm_util")))
        .extracting(CheckResult::level)
        .containsExactly(CheckResult.Level.PASS);
  }
}
