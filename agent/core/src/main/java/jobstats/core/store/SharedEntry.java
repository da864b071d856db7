package jobstats.core.store;

import java.util.stream.LongStream;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/**
 * An id's row in Princeton's {@code job_summary}. It names no attempt, so only its times tell whose
 * it is.
 *
 * @param seconds the run time that it gives; 0 if none
 * @param created when the id first got a row, in seconds since 1970
 * @param written when the row got this summary
 */
record SharedEntry(Js1 comment, double seconds, long created, long written) {
  /** Princeton's epilog takes the present as the end of a job whose row is still open. */
  private static final int RUN_TIME_SLACK = 10;

  private static final int CLOCK_SLACK = 60;

  /** Slurm takes far longer to use an id again. */
  private static final int SAME_JOB_SECONDS = 86_400;

  /** Whether it was written once the attempt had ended, and gives its run time. */
  boolean fits(Row row) {
    Job job = row.job();
    return !job.running()
        && written >= Math.max(job.start(), job.end() - CLOCK_SLACK)
        && ((seconds == 0 && comment.isMarker())
            || LongStream.of(job.start(), row.recordedStart())
                .anyMatch(
                    start -> Math.abs(seconds - (double) (job.end() - start)) <= RUN_TIME_SLACK));
  }

  /**
   * Whether it fits, and is not a later attempt's.
   *
   * @param last whether no later attempt is known
   */
  boolean isOf(Row row, boolean last) {
    Job job = row.job();
    // A later attempt with this run time cannot have ended by then.
    boolean prompt = written < job.end() + (long) seconds - RUN_TIME_SLACK - CLOCK_SLACK;
    return fits(row) && (prompt || (last && !isOfAnotherJob(job)));
  }

  /** The row was filled again after days, with a summary of other nodes. */
  private boolean isOfAnotherJob(Job job) {
    if (written - created < SAME_JOB_SECONDS || comment.isMarker()) {
      return false;
    }
    try {
      return comment.document().at("nodes").members().keySet().stream()
          .map(HostList::shortName)
          .noneMatch(job.shortNodes()::contains);
    } catch (Failure _) {
      // Whoever reads the summary reports that it is corrupt.
      return false;
    }
  }
}
