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
}
