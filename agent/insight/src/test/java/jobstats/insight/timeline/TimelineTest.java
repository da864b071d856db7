package jobstats.insight.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.series.Card;
import jobstats.core.series.Place;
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
          0,
          false,
          false,
          Allocation.parse("cpu=4", 1),
          "n1");

  private final Timeline timeline =
      new Timeline(
          JOB,
          Config.of(
                  Optional.empty(), YamlFile.parse("prometheus: {exporters: [cgroup, ceems]}", "c"))
              .prometheus(),
          10);

  @Test
  void onePeakSurvives() {
    add("cgroup", Quantity.MEMORY_USED, 0, 3000, second -> second == 330 ? 110 : 10);
    Curve curve = timeline.curves(Resource.MEMORY).firstEntry().getValue();

    assertThat(List.of(curve.mean(1), curve.peak(1), curve.peak(2)))
        .containsExactly(20.0, 110.0, 10.0);
  }

  @Test
  void aCounterGivesCoresAcrossTracksButNotAcrossAGap() {
    add("cgroup", Quantity.CPU_SECONDS, 0, 0, _ -> 0);
    add("cgroup", Quantity.CPU_SECONDS, 30, 30, _ -> 90);
    add("cgroup", Quantity.CPU_SECONDS, 900, 3000, second -> 2.0 * second);
    Curve curve = timeline.curves(Resource.CPU).firstEntry().getValue();

    assertThat(List.of(curve.mean(0), curve.mean(3), curve.mean(9))).containsExactly(3.0, 2.0, 2.0);
    assertThat(curve.has(1)).isFalse();
  }

  @Test
  void theFirstExporterOfANodeCounts() {
    add("ceems", Quantity.MEMORY_USED, 0, 3000, _ -> 2);
    add("cgroup", Quantity.MEMORY_USED, 0, 3000, _ -> 1);

    assertThat(timeline.curves(Resource.MEMORY).values())
        .map(curve -> curve.peak(0))
        .containsExactly(1.0);
  }

  private void add(
      String exporter, Quantity quantity, int from, int to, IntToDoubleFunction value) {
    Samples.Builder samples = new Samples.Builder(1);
    for (int second = from; second <= to; second += 30) {
      samples.add(second * 1000L, value.applyAsDouble(second));
    }
    timeline.add(
        quantity == Quantity.CPU_SECONDS ? Resource.CPU : Resource.MEMORY,
        new Track(JOB, exporter, new Place("n1", ""), Card.NONE, quantity, samples.take(), false));
  }
}
