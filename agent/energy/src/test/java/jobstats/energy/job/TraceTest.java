package jobstats.energy.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.series.Card;
import jobstats.core.series.Samples;
import jobstats.core.text.Figures;
import org.junit.jupiter.api.Test;

class TraceTest {
  private static final Job JOB =
      new Job(
          "lab",
          7,
          "7",
          Optional.empty(),
          0,
          60,
          0,
          false,
          false,
          Allocation.parse("cpu=1", 1),
          "n1");

  @Test
  void stepsAddUpToTheWholeWhateverReadingsEachHolds() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Trace trace = new Trace(JOB, 1 + random.nextInt(20), Card.NONE);
      for (int left = 1 + random.nextInt(30); left > 0; left--) {
        Samples.Builder reading = new Samples.Builder(1);
        reading.add(random.nextInt(60_000), random.nextInt(4) * 100);
        trace.addReadings(reading.take(), 2000);
      }
      assertThat(Arrays.stream(trace.joulesByStep()).sum()).isCloseTo(trace.joules(), within(1e-6));
    }
  }

  @Test
  void aTinyEnergyIsNotSpeltOutInZeros() {
    assertThat(Figures.energy(1.42e-13)).isEqualTo("under 0.001 Wh");
    assertThat(Figures.energy(0)).isEqualTo("0 Wh");
    assertThat(Figures.energy(1.5e-6)).isEqualTo("0.0015 Wh");
  }
}
