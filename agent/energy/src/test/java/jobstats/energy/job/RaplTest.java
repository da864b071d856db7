package jobstats.energy.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import jobstats.core.series.Samples;
import org.junit.jupiter.api.Test;

class RaplTest {
  @Test
  void aWrapAtAKnownRangeIsExact() {
    assertThat(watts(Device.Kind.PACKAGE, 255_143.32885, 258_143.32885, 2000, 5000))
        .containsExactly(new double[] {100, 200, 100}, within(1e-6));
    assertThat(watts(Device.Kind.PACKAGE, 61_532.610987, 64_532.610987, 5000, 8000))
        .containsExactly(new double[] {100, 200, 100}, within(1e-6));
    assertThat(watts(Device.Kind.DRAM, 65_112.999613, 65_412.999613, 300, 600))
        .containsExactly(new double[] {10, 20, 10}, within(1e-6));
  }

  @Test
  void aResetOrAnUnknownRangeTakesThePowerBesideIt() {
    assertThat(watts(Device.Kind.PACKAGE, 96_000, 99_000, 2000, 5000))
        .containsExactly(100, 100, 100);
    assertThat(watts(Device.Kind.PACKAGE, 900_000, 10, 3010, 6010)).containsExactly(100, 100, 100);
  }

  @Test
  void aLeapIsNoPower() {
    assertThat(watts(Device.Kind.PACKAGE, 0, 3000, 1e9, 1e9 + 3000)).containsExactly(100, 100, 100);
  }

  private static double[] watts(Device.Kind kind, double... joules) {
    Samples.Builder samples = new Samples.Builder(joules.length);
    for (int i = 0; i < joules.length; i++) {
      samples.add(i * 30_000L, joules[i]);
    }
    return Rapl.watts(samples.take(), kind, 30_000)
        .means(new Intervals(0, 30_000, joules.length - 1));
  }
}
