package jobstats.core.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClusterMetricsTest {
  @Test
  void theTextHasEachSeriesWithItsClusterAndNoTimeOfCreation() {
    ClusterMetrics metrics = new ClusterMetrics("own_");
    metrics.counter("jobs_total", "Jobs.", "outcome").labels("lab", "stored").inc(2);
    metrics.gauge("backlog", "Left.").labels("lab").set(3);

    assertThat(metrics.text().lines().filter(line -> !line.startsWith("#")))
        .containsExactlyInAnyOrder(
            "own_jobs_total{cluster=\"lab\",outcome=\"stored\",} 2.0",
            "own_backlog{cluster=\"lab\",} 3.0");
  }
}
