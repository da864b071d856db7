package jobstats.core.process;

/**
 * Keeps a heap near the size of what it holds. The serial collectors would rather grow to their
 * limit, which is set for the largest job.
 */
public final class HeapTrimmer {
  private final long mostGarbage;
  private long kept;

  /** {@code mostGarbage} is in bytes. */
  public HeapTrimmer(long mostGarbage) {
    this.mostGarbage = mostGarbage;
  }

  /** Collects, if the heap has grown by more than that since it last did. */
  public void trim() {
    if (used() > kept + mostGarbage) {
      System.gc();
      kept = used();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
