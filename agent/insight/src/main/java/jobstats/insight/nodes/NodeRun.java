package jobstats.insight.nodes;

import java.util.List;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;

/**
 * One attempt, cut down so that a million fit in memory.
 *
 * @param series the same for runs of one workload and size. Its high bits are the user's number
 * @param start in seconds from the start of the period
 * @param array the id of its array; 0 outside one
 * @param signs a bit for each {@link Sign}
 */
record NodeRun(
    long series,
    int start,
    int seconds,
    int array,
    Placement placement,
    Result result,
    byte signs) {
  static final int USER_SHIFT = 44;

  /** A shorter run's time is mostly that of starting it. */
  private static final int LEAST_SECONDS = 60;

  /** {@code cards} are known only from a summary. */
  record Placement(List<NodePart> nodes, List<NodePart> cards, int cpus, int gpus) {
    List<NodePart> parts(boolean ofGpus) {
      return ofGpus ? cards : nodes;
    }

    boolean has(NodePart part) {
      return parts(part.isGpu()).contains(part);
    }
  }

  /** The ends that can tell of a node. */
  enum Result {
    COMPLETED,
    TIMED_OUT,
    FAILED,
    NODE_FAILED;

    boolean isFailure() {
      return this == FAILED || this == NODE_FAILED;
    }
  }

  /** What a summary can show of the cause. */
  enum Sign {
    THROTTLING(1, "Power or heat slowed the GPUs"),
    GPU_FAULTS(2, "The GPU driver reported faults"),
    CPU_WAIT(4, "Tasks waited for a core"),
    MEMORY_WAIT(8, "Tasks waited for memory"),
    IO_WAIT(16, "Tasks waited for a local disk");

    private static final double LEAST_PERCENT = 10;

    final String words;
    private final int bit;

    Sign(int bit, String words) {
      this.bit = bit;
      this.words = words;
    }

    static byte bitsOf(Summary summary) {
      int bits = 0;
      for (Sign sign : values()) {
        bits |= sign.isIn(summary) ? sign.bit : 0;
      }
      return (byte) bits;
    }

    private boolean isIn(Summary summary) {
      return switch (this) {
        case THROTTLING -> has(summary, Symptom.THROTTLED);
        case CPU_WAIT -> has(summary, Symptom.CPU_WAIT);
        case MEMORY_WAIT -> has(summary, Symptom.MEMORY_WAIT);
        case IO_WAIT -> has(summary, Symptom.IO_WAIT);
        case GPU_FAULTS ->
            summary.nodes().values().stream()
                .flatMap(node -> node.gpus().values().stream())
                .anyMatch(gpu -> !gpu.faults().equals(GpuFaults.NONE));
      };
    }

    private static boolean has(Summary summary, Symptom symptom) {
      return summary.symptoms().getOrDefault(symptom, 0.0) >= LEAST_PERCENT;
    }
  }

  int user() {
    return (int) (series >>> USER_SHIFT);
  }

  /** A run that met its limit needed at least that long, and slow nodes cause such ends. */
  boolean isTimed() {
    return !result.isFailure() && seconds >= LEAST_SECONDS;
  }

  boolean shows(Sign sign) {
    return (signs & sign.bit) != 0;
  }
}
