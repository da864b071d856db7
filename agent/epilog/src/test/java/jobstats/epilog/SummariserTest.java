package jobstats.epilog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Series;
import org.junit.jupiter.api.Test;

class SummariserTest {
  private static final long END = 100_000;
  private static final Job JOB =
      new Job(
          "lab",
          7,
          "7",
          Optional.empty(),
          END - 7200,
          END,
          0,
          false,
          false,
          Allocation.parse("cpu=1", 1),
          "n1");

  private final AtomicInteger wholeReadings = new AtomicInteger();
  private final AtomicLong now = new AtomicLong(END);
  private final List<String> logged = new ArrayList<>();

  private final Metrics empty =
      new Metrics() {
        @Override
        public PrometheusConfig config() {
          return Config.of(Optional.empty(), YamlFile.parse("", "c")).prometheus();
        }

        @Override
        public List<Series> query(String expression, long time) {
          if (expression.matches("\\{.*\\[7\\d{3}s]")) {
            wholeReadings.incrementAndGet();
          }
          return List.of();
        }
      };

  @Test
  void aJobWithoutDataIsReadWholeAtFirstAndOnceAfterSettleWhenTheCauseIsTold() {
    try (Summariser summariser =
        new Summariser(
            empty,
            Pipeline::new,
            () -> Instant.ofEpochSecond(now.get()),
            (_, line) -> logged.add(line))) {
      retry(summariser, 0, 1, 60, 119);
      assertThat(wholeReadings).hasValue(1);
      assertThat(logged).isEmpty();

      retry(summariser, 120, 121, 600);
      assertThat(wholeReadings).hasValue(2);
      assertThat(logged)
          .singleElement()
          .asString()
          .contains("no data for job 7", "holds no exporter's series");
    }
  }

  private void retry(Summariser summariser, long... secondsAfterEnd) {
    for (long seconds : secondsAfterEnd) {
      now.set(END + seconds);
      Map<Job, Progress> progress = summariser.advance(List.of(JOB));
      assertThat(progress.get(JOB)).isInstanceOf(Progress.Waiting.class);
    }
  }
}
