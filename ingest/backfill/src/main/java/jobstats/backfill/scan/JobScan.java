package jobstats.backfill.scan;

import java.util.List;
import jobstats.core.job.Row;

/** A cluster's ended jobs, read a slice of time at a time. */
public interface JobScan {
  /** The newest whole seconds of {@code span} that hold about one slice of rows. */
  Span firstSlice(Span span);

  /** The started jobs of {@code slice} that meet {@code condition}, newest first. */
  List<Candidate> candidates(Span slice, String condition);

  /** The current rows, newest first, without those that were deleted or restarted. */
  List<Row> rows(List<Candidate> candidates);
}
