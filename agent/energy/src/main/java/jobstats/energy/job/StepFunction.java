package jobstats.energy.job;

import java.util.function.IntToDoubleFunction;
import jobstats.core.series.Samples;

/** A step function over samples, such as watts or busy cores. It is unknown in gaps. */
final class StepFunction {
  private final Samples samples;

  /** At i, the level from sample i to the next; NaN if it is unknown. */
  private final double[] levels;

  private final long period;

  private StepFunction(Samples samples, long period, IntToDoubleFunction level) {
    this.samples = samples;
    this.period = period;
    this.levels = new double[samples.size()];
    for (int i = 0; i < levels.length; i++) {
      boolean joined =
          i + 1 < levels.length
              && samples.time(i + 1) - samples.time(i) <= Intervals.LONGEST_GAP * period;
      levels[i] = joined ? level.applyAsDouble(i) : Double.NaN;
    }
  }

  static StepFunction ofGauge(Samples samples, long period) {
    return new StepFunction(samples, period, i -> (samples.value(i) + samples.value(i + 1)) / 2);
  }

  /** A counter's rise per second. Where it falls, the rate is unknown. */
  static StepFunction ofCounter(Samples samples, long period) {
    return new StepFunction(
        samples,
        period,
        i -> samples.value(i + 1) < samples.value(i) ? Double.NaN : rate(samples, i));
  }

  static StepFunction of(Samples samples, long period, IntToDoubleFunction levelAfterSample) {
    return new StepFunction(samples, period, levelAfterSample);
  }

  static double rate(Samples samples, int i) {
    return (samples.value(i + 1) - samples.value(i))
        * 1000
        / (samples.time(i + 1) - samples.time(i));
  }

  /**
   * Adds, for each interval, the level's integral and the milliseconds in which it is known, from
   * {@code from} to {@code to}. A job starts and ends between scrapes, so the first and last level
   * of each unbroken run reach one period further.
   */
  void integrate(Intervals grid, long from, long to, double[] sums, double[] millis) {
    long done = from;
    for (int i = Math.max(0, samples.indexFrom(from - period) - 1);
        i < levels.length && done < to;
        i++) {
      double level = levels[i];
      if (!Double.isNaN(level)) {
        long first =
            Math.max(done, samples.time(i) - (i == 0 || Double.isNaN(levels[i - 1]) ? period : 0));
        long last = Math.min(to, samples.time(i + 1) + (Double.isNaN(levels[i + 1]) ? period : 0));
        if (first >= to) {
          return;
        }
        grid.cut(
            first,
            last,
            (interval, start, end) -> {
              sums[interval] += level * (double) (end - start);
              millis[interval] += (double) (end - start);
            });
        done = Math.max(done, last);
      }
    }
  }

  /** The mean level in each interval; NaN where it is unknown. */
  double[] means(Intervals grid) {
    double[] sums = new double[grid.size()];
    double[] millis = new double[grid.size()];
    integrate(grid, grid.origin(), grid.start(grid.size()), sums, millis);
    for (int i = 0; i < sums.length; i++) {
      sums[i] /= millis[i];
    }
    return sums;
  }
}
