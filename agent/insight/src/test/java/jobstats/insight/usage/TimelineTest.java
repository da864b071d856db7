package jobstats.insight.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final Job JOB =
      new Job(
          "lab",
          7,
          "7",
          Optional.empty(),
          0,
          3000,
          false,
          false,
          Allocation.parse("cpu=4", 1),
          "n1");

  private final Timeline timeline =
      new Timeline(JOB, Duration.ofSeconds(30), List.of("first", "second"), 10);

  @Test
  void onePeakSurvives() {
    add("first", Quantity.MEMORY_USED, 0, 3000, second -> second == 330 ? 110 : 10);
    Curve curve = timeline.lines(Resource.MEMORY).getFirst().curve();

    assertThat(List.of(curve.low(1), curve.mean(1), curve.peak(1), curve.peak(2)))
        .containsExactly(10.0, 20.0, 110.0, 10.0);
  }

  @Test
  void aCounterGivesCoresAcrossTracksButNotAcrossAGap() {
    add("first", Quantity.CPU_SECONDS, 0, 0, _ -> 0);
    add("first", Quantity.CPU_SECONDS, 30, 30, _ -> 90);
    add("first", Quantity.CPU_SECONDS, 900, 3000, second -> 2.0 * second);
    Curve curve = timeline.lines(Resource.CPU).getFirst().curve();

    assertThat(List.of(curve.mean(0), curve.mean(3), curve.mean(9))).containsExactly(3.0, 2.0, 2.0);
    assertThat(curve.has(1)).isFalse();
  }

  @Test
  void theFirstExporterOfANodeCounts() {
    add("second", Quantity.MEMORY_USED, 0, 3000, _ -> 2);
    add("first", Quantity.MEMORY_USED, 0, 3000, _ -> 1);

    assertThat(timeline.lines(Resource.MEMORY))
        .map(line -> line.curve().peak(0))
        .containsExactly(1.0);
  }

  private void add(
      String exporter, Quantity quantity, int from, int to, IntToDoubleFunction value) {
    Samples.Builder samples = new Samples.Builder(1);
    for (int second = from; second <= to; second += 30) {
      samples.add(second * 1000L, value.applyAsDouble(second));
    }
    timeline.add(new Track(JOB, exporter, "n1", "", "", quantity, samples.take()));
  }
}
