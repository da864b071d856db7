package jobstats.insight.advice;

import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;

/**
 * How long jobs of about one size waited lately, in seconds. A tenth waited less than {@code low},
 * and a tenth more than {@code high}.
 */
public record WaitRange(long jobs, long low, long high) {
  public static final int DAYS = 30;
  private static final int LEAST_JOBS = 20;

  /** Empty for too few jobs. {@code percentile} gives the wait that so many in 100 did not pass. */
  public static Optional<WaitRange> of(int jobs, IntToLongFunction percentile) {
    return jobs < LEAST_JOBS
        ? Optional.empty()
        : Optional.of(new WaitRange(jobs, percentile.applyAsLong(10), percentile.applyAsLong(90)));
  }

  /** Empty for the answer that too few like jobs are known. */
  public static Optional<WaitRange> of(Json json) {
    long[] numbers =
        Stream.of("jobs", "p10_seconds", "p90_seconds")
            .flatMapToDouble(key -> json.at(key).number().stream())
            .mapToLong(Math::round)
            .toArray();
    return numbers.length == 3
        ? Optional.of(new WaitRange(numbers[0], numbers[1], numbers[2]))
        : Optional.empty();
  }

  public Fields json() {
    return Json.object().put("jobs", jobs).put("p10_seconds", low).put("p90_seconds", high);
  }

  public String words() {
    return Figures.duration(low)
        + " to "
        + Figures.duration(high)
        + " ("
        + Figures.count(jobs, "job")
        + ")";
  }
}
