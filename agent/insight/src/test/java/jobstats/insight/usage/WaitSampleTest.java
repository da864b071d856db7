package jobstats.insight.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitSampleTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 4, 256, 5000, 65_536, 65_537, 200_000})
  void everyPercentileIsThatOfTheSortedWaitsWhetherTheyAreListedOrCounted(int size) {
    SplittableRandom random = new SplittableRandom(size);
    long[] waits =
        LongStream.generate(() -> random.nextLong(1L << random.nextInt(32))).limit(size).toArray();
    WaitSample sample = new WaitSample();
    LongStream.of(waits).forEach(sample::add);
    Arrays.sort(waits);

    for (int percent = 1; percent <= 100; percent++) {
      assertThat(sample.percentile(percent))
          .isEqualTo(waits[Math.ceilDiv(percent * size, 100) - 1]);
    }
  }
}
