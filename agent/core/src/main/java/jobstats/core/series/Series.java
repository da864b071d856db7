package jobstats.core.series;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A series as the server has it; {@code labels} are all but its name. */
public record Series(String name, Map<String, String> labels, Samples samples) {
  /** The label's value; empty if there is none, as in PromQL. */
  public String label(String label) {
    return labels.getOrDefault(label, "");
  }

  /**
   * The median of each series' last three gaps, in whole seconds. Replicas and a missed scrape do
   * not move it, and it follows a new interval within two scrapes.
   */
  public static Optional<Duration> latestGap(List<Series> all) {
    long[] gaps =
        all.stream()
            .map(Series::samples)
            .flatMapToLong(
                samples ->
                    IntStream.range(Math.max(1, samples.size() - 3), samples.size())
                        .mapToLong(i -> samples.time(i) - samples.time(i - 1)))
            .sorted()
            .toArray();
    return gaps.length == 0
        ? Optional.empty()
        : Optional.of(Duration.ofSeconds(Math.max(1, Math.round(gaps[gaps.length / 2] / 1000.0))));
  }
}
