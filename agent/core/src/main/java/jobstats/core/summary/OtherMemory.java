package jobstats.core.summary;

/**
 * A node's peaks of memory besides the anonymous and shared, in bytes. Each is 0 unless it was seen
 * and is large enough to matter.
 *
 * @param resident of all that the job needs in memory at once, with mapped files, locked pages, the
 *     kernel's memory, huge pages and swap
 */
public record OtherMemory(double resident, double hugePages, double swap) {
  public static final OtherMemory NONE = new OtherMemory(0, 0, 0);

  /**
   * Any program on a GPU maps about so many bytes. A summary may leave them out, so advice always
   * allows for them.
   */
  public static final double GPU_LIBRARIES = 1 << 30;
}
