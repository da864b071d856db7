package jobstats.core.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import jobstats.core.job.Job;
import jobstats.core.series.Quantity;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class IdleEndTest {
  private static final long PERIOD = 30_000;
  private static final Job HOUR = MadeHour.job(0);

  private static DeviceReadings readings(Quantity quantity, LongToDoubleFunction atSecond) {
    LongStream scrapes = LongStream.rangeClosed(1, 120).map(i -> 30 * i);
    DeviceReadings readings = new DeviceReadings(HOUR, PERIOD);
    readings.add(MadeHour.track(HOUR, quantity, scrapes, atSecond));
    return readings;
  }

  private static DeviceReadings cores(LongToDoubleFunction secondsBy) {
    return readings(Quantity.CPU_SECONDS, secondsBy);
  }

  private static IdleEnd ofNodes(DeviceReadings... nodes) {
    return IdleEnd.of(HOUR, PERIOD, List.of(nodes), List.of());
  }

  private static IdleEnd ofGpu(LongToDoubleFunction load) {
    return IdleEnd.of(HOUR, PERIOD, List.of(), List.of(readings(Quantity.GPU_LOAD, load)));
  }

  @Property(seed = "13", tries = 300)
  void aSteadyJobNeverStopsHoweverLightItIs(
      @ForAll @IntRange(min = 40, max = 120) int millicores, @ForAll long seed) {
    SplittableRandom lag = new SplittableRandom(seed);

    assertThat(ofNodes(cores(t -> millicores / 1000.0 * ((double) t - lag.nextDouble(3)))))
        .isEqualTo(IdleEnd.NONE);
  }

  @Test
  void aGpuThatOnlyFlickeredHadNotWorked() {
    assertThat(ofGpu(t -> t == 900 ? 2 : 1)).isEqualTo(IdleEnd.NONE);
  }

  @Test
  void lightWorkThatEndsIsAStop() {
    assertThat(ofNodes(cores(t -> 0.2 * (double) Math.min(t, 900))).cpu()).hasValue(900);
    assertThat(ofGpu(t -> t <= 900 ? 5 : 1).gpu()).hasValue(900);
  }

  @Test
  void aLightNodeKeepsTheJobGoingAfterABusyOneStops() {
    assertThat(
            ofNodes(
                    cores(t -> 4.0 * (double) Math.min(t, 900)),
                    cores(t -> 0.07 * (double) Math.min(t, 1800)))
                .cpu())
        .hasValue(1800);
  }

  @Test
  void theLoadThatAGpuEndsWithIsKeptForEveryThreshold() {
    assertThat(ofGpu(t -> t <= 900 ? 90 : 0).gpuTail()).isEmpty();
    assertThat(ofGpu(t -> t <= 900 ? 90 : 0).gpuAt(0)).hasValue(900);

    IdleEnd stuck = ofGpu(t -> t <= 900 ? 90 : 1);
    assertThat(stuck.gpuAt(0)).isEmpty();
    assertThat(stuck.gpuAt(1)).hasValue(900);

    IdleEnd fading = ofGpu(t -> t <= 900 ? 90 : t <= 1800 ? 1 : 0);
    assertThat(fading.gpuAt(0)).hasValue(1800);
    assertThat(fading.gpuAt(1)).hasValue(900);

    IdleEnd polling = ofGpu(t -> t <= 900 ? 90 : 4);
    assertThat(polling.gpu()).isEmpty();
    assertThat(polling.gpuAt(3)).isEmpty();
    assertThat(polling.gpuAt(5)).hasValue(900);

    assertThat(ofGpu(t -> t <= 900 ? 90 : 11)).isEqualTo(IdleEnd.NONE);
  }
}
