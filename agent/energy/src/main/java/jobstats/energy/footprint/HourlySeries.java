package jobstats.energy.footprint;

import java.util.Arrays;

/** Arithmetic on hourly series, which all begin at one hour and may differ in length. */
final class HourlySeries {
  private HourlySeries() {}

  /** Returns {@code sum[t] + factor * more[t - delay]}. It may overwrite {@code sum}. */
  static double[] add(double[] sum, double[] more, double factor, int delay) {
    double[] result =
        sum.length >= more.length + delay ? sum : Arrays.copyOf(sum, more.length + delay);
    for (int t = 0; t < more.length; t++) {
      result[t + delay] += factor * more[t];
    }
    return result;
  }

  static double[] times(double[] series, double factor) {
    return add(new double[0], series, factor, 0);
  }

  static double total(double[] series) {
    return Arrays.stream(series).sum();
  }

  /**
   * How many run at once, on average, if those of {@code starts} each last {@code hours}.
   *
   * <p>A window is the end of one block plus the start of the next. That takes linear time without
   * a running sum's subtraction, whose residue would keep a server on in an empty hour.
   */
  static double[] spread(double[] starts, double hours) {
    int whole = (int) hours;
    double[] running = new double[starts.length + Math.max(0, (int) Math.ceil(hours) - 1)];
    for (int block = 0; whole > 0 && block < starts.length; block += whole) {
      int end = Math.min(running.length, block + whole);
      double head = 0;
      for (int t = block; t < end; t++) {
        head += t < starts.length ? starts[t] : 0;
        running[t] += head;
      }
      double tail = 0;
      for (int t = Math.min(starts.length, end) - 1; t > block; t--) {
        tail += starts[t];
        running[t + whole - 1] += tail;
      }
    }
    return hours > whole ? add(running, starts, hours - whole, whole) : running;
  }

  /** Each hour's part of {@code whole}; NaN in an hour that has nothing to share. */
  static double[] shares(double[] part, double[] whole) {
    double[] shares = new double[whole.length];
    Arrays.setAll(
        shares, t -> whole[t] > 0 ? (t < part.length ? part[t] : 0) / whole[t] : Double.NaN);
    return shares;
  }
}
