package jobstats.core.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import jobstats.core.series.Quantity;
import jobstats.core.series.Track;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReductionTest {
  /** An hour on four cores, with samples at those seconds. */
  private static Reduction reduce(
      Quantity quantity, long suspended, LongStream times, LongToDoubleFunction value) {
    Track track = MadeHour.track(MadeHour.job(suspended), quantity, times, value);
    Reduction reduction = new Reduction(track, 30_000);
    reduction.add(track.samples());
    return reduction;
  }

  private static LongStream scrapes() {
    return LongStream.range(0, 120).map(i -> 30 * i + 10);
  }

  @Test
  void aCounterIsTheSumOfItsIncreasesOverTheTimeUpToItsLastSample() {
    Reduction twice =
        reduce(
            Quantity.CPU_SECONDS,
            0,
            scrapes(),
            t -> 4 * (t <= 1210 ? t : t <= 2410 ? t - 1210 : t - 2410));

    assertThat(twice.value()).isEqualTo(4 * 3580);
    assertThat(twice.countedSeconds()).isEqualTo(3580);
  }

  @Test
  void aReplicaThatLagsIsNoRestart() {
    LongStream both = scrapes().flatMap(t -> LongStream.of(t, t + 1));

    assertThat(reduce(Quantity.CPU_SECONDS, 0, both, t -> t % 2 == 0 ? 4 * t : 4 * t - 6).value())
        .isEqualTo(4 * 3580);
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 1", "600, 660, 1", "600, 1500, 0.75", "0, 1800, 0.506", "1800, 3600, 0.503"})
  void onlyAHoleOfMoreThanTwoScrapesIsUnseen(long from, long to, double seen) {
    assertThat(
            reduce(Quantity.MEMORY_USED, 0, scrapes().filter(t -> t < from || t > to), _ -> 1)
                .seen())
        .isCloseTo(seen, within(0.001));
  }

  @Test
  void anOutageBesideASuspensionIsStillAHole() {
    Reduction load =
        reduce(
            Quantity.GPU_LOAD,
            1800,
            scrapes().filter(t -> t < 300 || t > 900),
            t -> t < 1800 ? 60 : 0);

    assertThat(load.value()).isCloseTo(60, within(0.01));
    assertThat(load.seen()).isCloseTo(2.0 / 3, within(0.01));
  }

  @Test
  void idlenessBesideAnUnscrapedSuspensionIsStillIdleness() {
    Reduction load =
        reduce(
            Quantity.GPU_LOAD,
            1800,
            scrapes().filter(t -> t < 900 || t > 2700),
            t -> t < 900 ? 60 : 0);

    assertThat(load.value()).isEqualTo(30);
    assertThat(load.seen()).isEqualTo(1);
  }

  @Property(seed = "13", tries = 300)
  void aSteadyJobIsSteadyWhereverItWasSuspended(
      @ForAll @IntRange(min = 120, max = 1500) int from,
      @ForAll @IntRange(min = 150, max = 1900) int length,
      @ForAll boolean scraped) {
    LongPredicate seen = t -> scraped || t < from || t >= from + length;
    Reduction cpu =
        reduce(
            Quantity.CPU_SECONDS,
            length,
            scrapes().filter(seen),
            t -> 2 * (t - Math.clamp(t - from, 0, length)));
    Reduction load =
        reduce(
            Quantity.GPU_LOAD,
            length,
            scrapes().filter(seen),
            t -> t < from || t >= from + length ? 50 : 0);

    assertThat(cpu.value() / cpu.countedSeconds()).isCloseTo(2, within(0.001));
    assertThat(load.value()).isCloseTo(50, within(1.0));
    assertThat(Math.min(cpu.seen(), load.seen())).isEqualTo(1);
  }
}
