package jobstats.core.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import jobstats.core.job.Job;
import jobstats.core.series.Quantity;
import org.junit.jupiter.api.Test;

class GpuStopsTest {
  private static final Job JOB = MadeHour.job(0);

  private static double dies(long time) {
    return time <= 1200 ? 95 : 0;
  }

  private static DeviceReadings gpu(LongPredicate scraped, LongToDoubleFunction load) {
    DeviceReadings gpu = new DeviceReadings(JOB, 30_000);
    gpu.add(
        MadeHour.track(
            JOB,
            Quantity.GPU_LOAD,
            LongStream.rangeClosed(0, 120).map(i -> 30 * i).filter(scraped),
            load));
    return gpu;
  }

  private static List<OptionalLong> stops(DeviceReadings first, LongToDoubleFunction other) {
    List<DeviceReadings> gpus = List.of(first, gpu(_ -> true, other));
    return gpus.stream().map(new GpuStops(JOB, 30_000, gpus)::of).toList();
  }

  @Test
  void oneStopsWhileTheOtherSpinsUntilItIsKilled() {
    assertThat(stops(gpu(_ -> true, GpuStopsTest::dies), time -> time < 3590 ? 100 : 0))
        .containsExactly(OptionalLong.of(1200), OptionalLong.empty());
  }

  @Test
  void noneStopsIfTheyFinishTogetherOrTheOtherOnlyStirsAtTheEnd() {
    assertThat(stops(gpu(_ -> true, GpuStopsTest::dies), time -> time <= 1400 ? 100 : 0))
        .containsOnly(OptionalLong.empty());
    assertThat(
            stops(
                gpu(_ -> true, GpuStopsTest::dies), time -> time <= 1200 || time > 3500 ? 100 : 0))
        .containsOnly(OptionalLong.empty());
  }

  @Test
  void oneThatNeverWorkedOrWasNotSeenHasNotStopped() {
    assertThat(stops(gpu(_ -> true, _ -> 0), _ -> 100)).containsOnly(OptionalLong.empty());
    assertThat(stops(gpu(time -> time <= 1200, GpuStopsTest::dies), _ -> 100))
        .containsOnly(OptionalLong.empty());
    assertThat(stops(gpu(time -> time <= 1200 || time > 3000, GpuStopsTest::dies), _ -> 100))
        .containsOnly(OptionalLong.empty());
  }
}
