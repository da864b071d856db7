package jobstats.insight.nodes;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Middles and spreads that a few wild values do not move. */
final class Quantiles {
  /** Turns a median distance into the standard deviation of a normal distribution. */
  private static final double TO_DEVIATION = 1.4826;

  private Quantiles() {}

  /** Of the first {@code count} values, which it sorts. */
  static double median(double[] values, int count) {
    Arrays.sort(values, 0, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
  }

  static double median(DoubleStream values) {
    double[] all = values.toArray();
    return median(all, all.length);
  }

  /** The standard deviation, from distances to the middle. */
  static double deviation(DoubleStream distances) {
    return TO_DEVIATION * median(distances.map(Math::abs));
  }

  /** The weighted mean of the middle half. */
  static <T> double middleMean(
      List<T> items, ToDoubleFunction<T> value, ToDoubleFunction<T> weight) {
    double total = items.stream().mapToDouble(weight).sum();
    double below = 0;
    double sum = 0;
    for (T item : items.stream().sorted(Comparator.comparingDouble(value)).toList()) {
      double next = below + weight.applyAsDouble(item) / total;
      sum += value.applyAsDouble(item) * Math.max(0, Math.min(next, 0.75) - Math.max(below, 0.25));
      below = next;
    }
    return 2 * sum;
  }
}
