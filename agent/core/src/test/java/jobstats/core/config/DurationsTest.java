package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class DurationsTest {
  @Test
  void readsWhatIsUnambiguous() {
    Map.of(
            "30",
            30_000L,
            "250ms",
            250L,
            "1h30m",
            5_400_000L,
            "2.5 H",
            9_000_000L,
            "1 min 5 s",
            65_000L,
            "1,5s",
            1500L)
        .forEach(
            (text, millis) ->
                assertThat(Durations.parse(text)).as(text).contains(Duration.ofMillis(millis)));
    assertThat(List.of("", "s", "-5s", "1h30", "1:30", "3 months", "101y"))
        .allMatch(text -> Durations.parse(text).isEmpty());
  }

  @Property(seed = "11")
  void readsWhatItPrints(@ForAll @LongRange(max = 1_000_000_000) long millis) {
    assertThat(Durations.parse(Durations.format(Duration.ofMillis(millis))))
        .contains(Duration.ofMillis(millis));
  }
}
