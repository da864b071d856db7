package jobstats.web.plot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.json.JsonWriter;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import jobstats.insight.timeline.TrafficTimeline;
import org.junit.jupiter.api.Test;

class TrafficPlotTest {
  private static final Job JOB =
      new Job(
          "lab",
          7,
          "7",
          Optional.empty(),
          3000,
          4500,
          0,
          false,
          false,
          Allocation.parse("cpu=4", 1),
          "n1");

  @Test
  void aSharedNodesRateIsALineOfItsOwn() {
    TrafficTimeline traffic = TrafficTimeline.fetch(server(JOB), JOB, 2, Optional.empty());

    assertThat(
            JsonWriter.compact(TrafficPlot.FILES.of(JOB, traffic).orElseThrow().json().at("lines"))
                .replace("\"", ""))
        .isEqualTo(
            "[{name:Lustre read,kind:mean,values:[2097152,null]},{name:Lustre read, whole"
                + " node,kind:node,values:[null,2097152]}]");
    assertThat(TrafficPlot.NETWORK.of(JOB, traffic)).isEmpty();
  }

  /** The node reads 2 MB a second, and has a second job from half-time on. */
  private static Metrics server(Job job) {
    Samples.Builder jobs = new Samples.Builder(1);
    Samples.Builder read = new Samples.Builder(1);
    for (int second = 0; second <= 1500; second += 30) {
      jobs.add((job.start() + second) * 1000, second <= 750 ? 1 : 2);
      read.add((job.start() + second) * 1000, 2.0 * (1 << 20) * second);
    }
    List<Series> answer =
        List.of(
            new Series(NodeMetric.NODE_JOBS, Map.of("instance", "n1"), jobs.take()),
            new Series(
                NodeMetric.NODE_READ, Map.of("instance", "n1", "channel", "lustre"), read.take()));
    return new Metrics() {
      @Override
      public PrometheusConfig config() {
        return Config.of(Optional.empty(), YamlFile.parse("", "c")).prometheus();
      }

      @Override
      public List<Series> query(String expression, long time) {
        return answer;
      }
    };
  }
}
