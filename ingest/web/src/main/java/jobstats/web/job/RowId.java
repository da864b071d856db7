package jobstats.web.job;

import jobstats.core.job.Attempt;

/** Enough to find a row of the job table again: its primary key, and its job's raw id. */
public record RowId(long key, long rawId) {
  /** An attempt is listed under its last row. */
  public static RowId of(Attempt attempt) {
    return new RowId(attempt.rows().getLast().key().orElseThrow(), attempt.job().rawId());
  }
}
