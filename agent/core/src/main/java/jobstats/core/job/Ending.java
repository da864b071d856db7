package jobstats.core.job;

import java.util.OptionalLong;

/**
 * What Slurm recorded of a job's end, besides its state.
 *
 * @param mayLack128 whether the exit code may really be 128 more, which the source cannot tell
 * @param signal the one that ended the job's script; 0 if none did
 * @param cancelledBy a user's id
 * @param failedNode empty unless Slurm names it, as it does from 23.02
 * @param remark the SystemComment
 */
public record Ending(
    int exitCode,
    boolean mayLack128,
    int signal,
    OptionalLong cancelledBy,
    String failedNode,
    String remark) {
  public static final Ending UNKNOWN = new Ending(0, false, 0, OptionalLong.empty(), "", "");

  /** From a status as wait() gives it. A number that is none stands for no status. */
  public static Ending ofStatus(
      long status, OptionalLong cancelledBy, String failedNode, String remark) {
    int known = status >= 0 && status < 1 << 16 ? (int) status : 0;
    return new Ending(known >> 8, false, known & 0x7f, cancelledBy, failedNode, remark);
  }

  /** The signal that ended it, or that its exit code can stand for, as a shell's does; else 0. */
  public int likelySignal() {
    if (signal > 0) {
      return signal;
    }
    // Programs exit with 1 and 2 so often that these stand for nothing else.
    int code = mayLack128 && exitCode > 2 ? exitCode + 128 : exitCode;
    return code > 128 && code < 160 ? code - 128 : 0;
  }
}
