package jobstats.energy.job;

import java.util.Map;
import java.util.Optional;
import jobstats.core.series.Samples;
import jobstats.core.series.Window;

/**
 * Shares out a device's power, interval by interval. All who use the device are counted, whether or
 * not they are in the batch, so that their shares never add up to more than the whole.
 */
final class PowerSplit {
  /** Lets users who are all idle share alike. */
  private static final double LEAST_LEVEL = 1e-9;

  private final Intervals grid;
  private final Map<String, StepFunction> users;
  private final double[] totals;

  PowerSplit(Intervals grid, Map<String, StepFunction> users) {
    this.grid = grid;
    this.users = users;
    this.totals = new double[grid.size()];
    double[] millis = new double[grid.size()];
    users
        .values()
        .forEach(
            user -> user.integrate(grid, grid.origin(), grid.start(grid.size()), totals, millis));
    for (int i = 0; i < totals.length; i++) {
      totals[i] += LEAST_LEVEL * millis[i];
    }
  }

  /** Leaves room for use that is no job's, given the whole device's level at intervals' ends. */
  void allowFor(Samples whole) {
    for (int i = 0; i < totals.length; i++) {
      // A reading looks back to the last two scrapes, so either of two may describe the interval.
      int near = whole.nearest(grid.start(i + 1), 0);
      if (near >= 0) {
        double level =
            Math.min(whole.value(near), whole.value(Math.min(near + 1, whole.size() - 1)));
        totals[i] = Math.max(totals[i], level * (double) grid.period());
      }
    }
  }

  /** What {@code user} gets from {@code from} to {@code to}, if it has any samples. */
  Optional<Portion> share(String user, long from, long to) {
    StepFunction own = users.get(user);
    if (own == null || to <= from) {
      return Optional.empty();
    }
    Intervals part = Intervals.over(new Window(from, to - 1), grid.period());
    int offset = grid.at(from);
    double[] sums = new double[part.size()];
    double[] millis = new double[part.size()];
    own.integrate(part, from, to, sums, millis);
    return Optional.of(
        (watts, trace) ->
            part.cut(
                from,
                to,
                (i, first, last) -> {
                  if (millis[i] > 0 && !Double.isNaN(watts[offset + i])) {
                    double ofInterval = (sums[i] + LEAST_LEVEL * millis[i]) / totals[offset + i];
                    // Nobody gets more than the device drew while they ran.
                    double share = ofInterval * (double) grid.period() / (double) (last - first);
                    trace.add(first, last, watts[offset + i] * Math.min(1, share));
                  }
                }));
  }

  /** One user's part in each interval. */
  interface Portion {
    /** Adds to {@code trace} that part of a device's mean {@code watts} in each interval. */
    void book(double[] watts, Trace trace);
  }
}
