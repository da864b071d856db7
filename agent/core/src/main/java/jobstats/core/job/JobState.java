package jobstats.core.job;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A job's state, with its number in Slurm's job table. */
public enum JobState {
  PENDING(0),
  RUNNING(1),
  SUSPENDED(2),
  COMPLETED(3),
  CANCELLED(4),
  FAILED(5),
  TIMEOUT(6),
  NODE_FAIL(7),
  PREEMPTED(8),
  BOOT_FAIL(9),
  DEADLINE(10),
  OUT_OF_MEMORY(11),
  REQUEUED(0x400),
  RESIZING(0x2000),
  REVOKED(0x80000),
  UNKNOWN(-1);

  private static final List<JobState> ALL = List.of(values());
  private final int code;

  JobState(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }

  public static JobState ofCode(long code) {
    for (JobState flag : List.of(RESIZING, REQUEUED, REVOKED)) {
      if ((code & flag.code) != 0) {
        return flag;
      }
    }
    return ALL.stream().filter(state -> state.code == (code & 0xff)).findFirst().orElse(UNKNOWN);
  }

  /** From sacct's State, which can go on, as in {@code CANCELLED by 1000}. */
  public static JobState parse(String text) {
    for (JobState state : ALL) {
      if (text.startsWith(state.name())) {
        return state;
      }
    }
    return UNKNOWN;
  }

  /**
   * Whether a row of the same id and user that was submitted so long after this one's end is of the
   * same job. Slurm takes far more than a day to use an id again.
   */
  public boolean goesOnAfter(long seconds) {
    return this == REQUEUED || this == RESIZING || seconds <= 86_400;
  }

  /** Whether the job came to a bad end, which a cancellation need not be. */
  public boolean isFailure() {
    return switch (this) {
      case FAILED, TIMEOUT, OUT_OF_MEMORY, NODE_FAIL, BOOT_FAIL, DEADLINE -> true;
      default -> false;
    };
  }

  /** Such as {@code 3 COMPLETED, 1 TIMEOUT}. */
  public static String counted(Stream<JobState> states) {
    Map<JobState, Long> counts = new TreeMap<>();
    states.forEach(state -> counts.merge(state, 1L, Long::sum));
    StringJoiner text = new StringJoiner(", ");
    counts.forEach((state, count) -> text.add(count + " " + state));
    return text.toString();
  }
}
