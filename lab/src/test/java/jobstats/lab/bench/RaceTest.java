package jobstats.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RaceTest {
  @Test
  void comparesMedians() {
    Race race = Race.ofMedians(millis(900, 2, 1), millis(8, 1, 4, 700));

    assertThat(Figure.of("row", race, "true").target("at most 2x", false).cells())
        .containsExactly("row", "6.0 ms", "2.0 ms true", "3.00x", "at most 2x", "MISSED");
  }

  private static List<Duration> millis(long... times) {
    return Arrays.stream(times).mapToObj(Duration::ofMillis).toList();
  }
}
