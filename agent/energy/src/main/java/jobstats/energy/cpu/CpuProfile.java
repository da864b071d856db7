package jobstats.energy.cpu;

/** One socket's CPU: its physical cores, and its thermal design power in watts. */
public record CpuProfile(String name, int cores, double tdp) {
  public static final int MAX_CORES = 100_000;
  public static final int MAX_TDP = 100_000;

  public double watts(double coresUsed) {
    return tdp / cores * coresUsed;
  }

  /** GUILT's formula: each core draws its share of the TDP for all of the time. */
  public double kwh(double coresUsed, long seconds) {
    return watts(coresUsed) * (double) seconds / 3_600_000;
  }

  /** Whether {@code other} is this name, in any case and with any spacing. */
  public boolean isNamed(String other) {
    return name.replaceAll("[\\h_]", "").equalsIgnoreCase(other.replaceAll("[\\h_]", ""));
  }
}
