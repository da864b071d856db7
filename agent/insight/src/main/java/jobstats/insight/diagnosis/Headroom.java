package jobstats.insight.diagnosis;

/** How a measured need becomes a request: a fifth more, rounded up to a step that people type. */
public final class Headroom {
  public static final double FACTOR = 1.2;
  private static final long TIME_STEP = 300;
  private static final double MEBIBYTE = 1 << 20;

  private Headroom() {}

  /** Up to five minutes. */
  public static long roundSeconds(double seconds) {
    return Math.max(1, (long) Math.ceil(seconds / TIME_STEP - 1e-9)) * TIME_STEP;
  }

  /** Up to 100 MiB, and from 1 GiB to whole ones. */
  public static double roundBytes(double bytes) {
    double step = (bytes > 1000 * MEBIBYTE ? 1024 : 100) * MEBIBYTE;
    return Math.max(1, Math.ceil(bytes / step - 1e-9)) * step;
  }
}
