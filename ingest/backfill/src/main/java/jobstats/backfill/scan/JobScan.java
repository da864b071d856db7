package jobstats.backfill.scan;

import java.util.List;
import jobstats.core.job.Row;

/** A cluster's ended jobs, read a slice of time at a time. */
public interface JobScan {
  /**
   * The newest part of {@code span} that holds a slice's worth of rows. It never splits a second.
   */
  Span firstSlice(Span span);

  /** The started jobs of {@code slice} that meet {@code condition}, newest first. */
  List<Candidate> candidates(Span slice, String condition);

  /**
   * The rows as they are now, newest first. One that was deleted or restarted since is left out.
   */
  List<Row> rows(List<Candidate> candidates);
}
