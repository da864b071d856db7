package jobstats.energy.job;

import jobstats.core.series.Samples;

/** Power from RAPL's energy counters, which wrap around every few minutes. */
final class Rapl {
  /** The counters' ranges in joules, from the kernel's {@code max_energy_range_uj}. */
  private static final double INTEL_PACKAGE = 262_143.328_850;

  private static final double INTEL_DRAM = 65_712.999_613;
  private static final double AMD_PACKAGE = 65_532.610_987;

  private static final double MOST_WATTS = 2000;

  private Rapl() {}

  static StepFunction watts(Samples joules, Device.Kind kind, long period) {
    return StepFunction.of(
        joules,
        period,
        i -> {
          double watts =
              joules.value(i + 1) >= joules.value(i)
                  ? StepFunction.rate(joules, i)
                  : acrossWrap(joules, i, kind, period);
          return watts <= MOST_WATTS ? watts : Double.NaN;
        });
  }

  /** Tries the known counter ranges. If none fits, as after a reset, uses the adjacent rate. */
  private static double acrossWrap(Samples joules, int i, Device.Kind kind, long period) {
    double small = kind == Device.Kind.DRAM ? INTEL_DRAM : AMD_PACKAGE;
    double range = joules.value(i) <= small ? small : INTEL_PACKAGE;
    double seconds = (joules.time(i + 1) - joules.time(i)) / 1000.0;
    double wrapped = (range - joules.value(i) + joules.value(i + 1)) / seconds;
    double before = plainRate(joules, i - 1, period);
    double beside = Double.isNaN(before) ? plainRate(joules, i + 1, period) : before;
    return joules.value(i) <= range && (Double.isNaN(beside) || wrapped <= 4 * beside)
        ? wrapped
        : beside;
  }

  private static double plainRate(Samples joules, int i, long period) {
    return i >= 0
            && i + 1 < joules.size()
            && joules.value(i + 1) >= joules.value(i)
            && joules.time(i + 1) - joules.time(i) <= Intervals.LONGEST_GAP * period
        ? StepFunction.rate(joules, i)
        : Double.NaN;
  }
}
