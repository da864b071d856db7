package jobstats.insight.compare;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import jobstats.core.text.Figures;

/**
 * How long some runs of a workload took, and how much that varies.
 *
 * @param seconds in ascending order, and at least one
 */
public record UsualTime(List<Long> seconds) {
  private static final int LEAST_RUNS = 5;
  private static final double LEAST_RATIO = 1.4;
  private static final long LEAST_EXTRA_SECONDS = 300;

  /** From so many runs on, one odd run is overlooked, and one more for each 25. */
  private static final int TO_OVERLOOK = 8;

  public static UsualTime of(LongStream seconds) {
    return new UsualTime(seconds.map(time -> Math.max(1, time)).sorted().boxed().toList());
  }

  public double median() {
    return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2.0;
  }

  /**
   * Whether {@code time} lies far above all that these runs would lead one to expect. Few runs can
   * agree by chance, so it must be 7 standard deviations above five runs, and 4 above twenty.
   */
  public boolean isUnusuallyLong(long time) {
    int count = seconds.size();
    double median = median();
    if (count < LEAST_RUNS || time < LEAST_RATIO * median || time < median + LEAST_EXTRA_SECONDS) {
      return false;
    }
    double[] gaps =
        seconds.stream()
            .map(one -> Math.log((double) one / median))
            .sorted(Comparator.comparingDouble(Math::abs))
            .limit(count - (count < TO_OVERLOOK ? 0 : Math.max(1, count / 25)))
            .mapToDouble(Double::doubleValue)
            .toArray();
    double deviation =
        Math.sqrt(Arrays.stream(gaps).map(gap -> gap * gap).sum() / (gaps.length - 1));
    double own = Math.log((double) time / median);
    return own >= (3 + 20.0 / count) * deviation
        && own >= Arrays.stream(gaps).max().orElseThrow() + Math.log(1.15);
  }

  /** Such as {@code 75% longer than}, {@code 3.2 times as long as} or {@code about as long as}. */
  public String beside(long time) {
    double ratio = (double) time / median();
    if (ratio >= 2.5) {
      return Figures.brief(ratio) + " times as long as";
    }
    return Math.abs(ratio - 1) < 0.05
        ? "about as long as"
        : Figures.percent(100 * Math.abs(ratio - 1))
            + (ratio > 1 ? " longer than" : " less time than");
  }
}
