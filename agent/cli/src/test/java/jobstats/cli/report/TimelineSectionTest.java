package jobstats.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import org.junit.jupiter.api.Test;

class TimelineSectionTest {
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
  void marksTheTimeInWhichARateIsTheNodes() {
    Page page = new Page(Jobs.PLAIN);

    TimelineSection.write(page, JOB, server(JOB));

    assertThat(page.toString())
        .containsPattern(
            "\n  Lustre read      \\[[█#]{9} [█#]{40}] 2MB/s\n  Shared node       {26}\\^{25}\n")
        .contains("^ the node's, not only this job's");
  }

  /**
   * The node reads 2 MB a second, has a second job from half-time on, and restarts its counter
   * once.
   */
  private static Metrics server(Job job) {
    Samples.Builder jobs = new Samples.Builder(1);
    Samples.Builder read = new Samples.Builder(1);
    for (int second = 0; second <= 1500; second += 30) {
      jobs.add((job.start() + second) * 1000, second <= 750 ? 1 : 2);
      read.add(
          (job.start() + second) * 1000, 2.0 * (1 << 20) * (second < 300 ? 9000 + second : second));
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
