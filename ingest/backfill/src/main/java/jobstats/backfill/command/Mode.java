package jobstats.backfill.command;

import java.util.List;
import jobstats.backfill.goal.JobOutcome;

/** What a run is for. */
enum Mode {
  FILL,
  /** A fill whose cost does not grow with the table: the timer's and the daemon's. */
  REGULAR,
  REDO_NONE,
  REDO_ALL,
  REDO_ENERGY,
  COMPARE;

  /** The counts that its last line always has. */
  List<JobOutcome> outcomes() {
    return this == COMPARE
        ? List.of(JobOutcome.SAME, JobOutcome.DIFFERENT, JobOutcome.NO_DATA, JobOutcome.FAILED)
        : List.of(
            JobOutcome.STORED,
            JobOutcome.SHORT,
            JobOutcome.NO_DATA,
            JobOutcome.KEPT,
            JobOutcome.FAILED);
  }
}
