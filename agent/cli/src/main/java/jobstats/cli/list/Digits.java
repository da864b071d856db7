package jobstats.cli.list;

import jobstats.insight.usage.Figures;

/** Prints the millions of amounts of a long list without a BigDecimal for each. */
final class Digits {
  private static final long[] SCALES = {1, 10, 100, 1_000, 10_000, 100_000, 1_000_000};

  private Digits() {}

  /** With exactly {@code places} decimals, at most six. */
  static String fixed(double value, int places) {
    long scale = SCALES[places];
    if (value < 0 || value * (double) scale >= 1e15) {
      return Figures.fixed(value, places);
    }
    long scaled = Math.round(value * (double) scale);
    return places == 0
        ? Long.toString(scaled)
        : scaled / scale + "." + Long.toString(scale + scaled % scale).substring(1);
  }
}
