package jobstats.insight.guard;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import jobstats.core.config.Decimal;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** A {@code warn_after} and a longer {@code cancel_after} for the replay to try, in seconds. */
public record PolicyTimes(long warnAfter, long cancelAfter) {
  private static final int MAX_PAIRS = 20;

  /** Reads pairs such as {@code 30m/1h,1h/2h}. */
  public static List<PolicyTimes> parse(String pairs, Duration samplingPeriod) {
    List<PolicyTimes> all =
        Stream.of(pairs.split(",", -1)).map(pair -> of(pair, samplingPeriod)).distinct().toList();
    if (all.size() > MAX_PAIRS) {
      throw new Failure("--try takes at most " + MAX_PAIRS + " pairs.");
    }
    return all;
  }

  long notice() {
    return cancelAfter - warnAfter;
  }

  private static PolicyTimes of(String pair, Duration samplingPeriod) {
    String[] texts = pair.split("/", -1);
    long[] seconds =
        Stream.of(texts)
            .filter(text -> Decimal.parse(text.strip()).isEmpty())
            .flatMap(text -> Durations.parse(text).stream())
            .mapToLong(Duration::toSeconds)
            .toArray();
    if (texts.length != 2 || seconds.length != 2) {
      throw wrong(pair, "Give warn_after/cancel_after with their units, as in 30m/1h,1h/2h.");
    }
    long least = Policy.leastWarnAfter(samplingPeriod);
    if (seconds[0] < least) {
      throw wrong(pair, "The samples allow no warning sooner than after " + least + "s.");
    }
    if (seconds[1] <= seconds[0]) {
      throw wrong(pair, "The second time counts from the same start, so it must be longer.");
    }
    return new PolicyTimes(seconds[0], seconds[1]);
  }

  private static Failure wrong(String pair, String advice) {
    return new Failure("--try cannot take " + Printable.quoted(pair) + ". " + advice);
  }
}
