package jobstats.core.job;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** A job's state, with its number in Slurm's job table and its abbreviation. */
public enum JobState {
  PENDING(0, "PD"),
  RUNNING(1, "R"),
  SUSPENDED(2, "S"),
  COMPLETED(3, "CD"),
  CANCELLED(4, "CA"),
  FAILED(5, "F"),
  TIMEOUT(6, "TO"),
  NODE_FAIL(7, "NF"),
  PREEMPTED(8, "PR"),
  BOOT_FAIL(9, "BF"),
  DEADLINE(10, "DL"),
  OUT_OF_MEMORY(11, "OOM"),
  REQUEUED(0x400, "RQ"),
  RESIZING(0x2000, "RS"),
  REVOKED(0x80000, "RV"),
  /** Not Slurm's: accounting has no end for it, and the controller does not run it. */
  RUNAWAY(-2, ""),
  UNKNOWN(-1, "");

  private static final List<JobState> ALL = List.of(values());
  private final int code;
  private final String abbreviation;

  JobState(int code, String abbreviation) {
    this.code = code;
    this.abbreviation = abbreviation;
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

  /** From a name or an abbreviation that a person gave, in any letter case. */
  public static JobState named(String text) {
    List<JobState> known = ALL.stream().filter(state -> state.code >= 0).toList();
    return known.stream()
        .filter(
            state ->
                text.equalsIgnoreCase(state.name()) || text.equalsIgnoreCase(state.abbreviation))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    "a state must be one of " + known + ", not " + Printable.quoted(text) + "."));
  }

  /** Whether a row ends in it. */
  public boolean isEnd() {
    return this != PENDING && this != RUNNING && this != SUSPENDED && code >= 0;
  }

  /** Whether a job or step in it exited by itself, and was not killed. */
  public boolean isOwnExit() {
    return this == COMPLETED || this == FAILED;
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
