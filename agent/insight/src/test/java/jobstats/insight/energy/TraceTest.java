package jobstats.insight.energy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import jobstats.core.series.Window;
import org.junit.jupiter.api.Test;

class TraceTest {
  @Test
  void stepsAddUpToTheWholeWhateverReadingsEachHolds() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Trace trace = new Trace(new Window(0, 59_999), 1 + random.nextInt(20), "");
      for (int left = 1 + random.nextInt(30); left > 0; left--) {
        trace.addReading(random.nextInt(60_000), 2000, random.nextInt(4) * 100);
      }
      assertThat(Arrays.stream(trace.joulesByStep()).sum()).isCloseTo(trace.joules(), within(1e-6));
    }
  }

  @Test
  void aTinyEnergyIsNotSpeltOutInZeros() {
    assertThat(EnergyBill.kwhText(1.42e-13)).isEqualTo("under 0.001 Wh");
    assertThat(EnergyBill.kwhText(0)).isEqualTo("0 Wh");
    assertThat(EnergyBill.kwhText(1.5e-6)).isEqualTo("0.0015 Wh");
  }
}
