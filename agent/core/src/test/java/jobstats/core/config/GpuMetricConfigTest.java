package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.series.GpuMetric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuMetricConfigTest {
  private static List<GpuMetric> parse(String entries) {
    return Config.of(
            Optional.empty(), YamlFile.parse("prometheus: {gpu_metrics: {" + entries + "}}", "c"))
        .prometheus()
        .gpuMetrics();
  }

  @Test
  void keepsTheNamesAsTheyAreSpelt() {
    assertThat(parse("FP16 Max: {metric: a_b, operation: max}, SM: {metric: c}"))
        .containsExactly(
            new GpuMetric("FP16 Max", "a_b", GpuMetric.Operation.MAX),
            new GpuMetric("SM", "c", GpuMetric.Operation.AVG));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gpu_utilization: {metric: a} | gpu_utilization is a name that the summary already uses",
        "SM: {metric: 'a{b=1}'} | SM.metric must be a metric's full name",
        "SM: {operation: avg} | SM.metric is missing",
        "SM: {metric: a, operation: mean} | SM.operation cannot be \"mean\". Expected one of: avg,"
            + " min, max, stddev.",
        "SM: {metric: a, scale: 2} | SM.scale is not a known key"
      })
  void refuses(String entries, String message) {
    assertThatThrownBy(() -> parse(entries))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("prometheus.gpu_metrics." + message);
  }
}
