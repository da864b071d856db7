package jobstats.backfill.goal;

import java.util.List;
import jobstats.core.job.Row;

/** The purpose of a pass. */
public interface Goal {
  /** SQL on the table {@code j} that is true of at least every row that this goal cares about. */
  String condition();

  /** A verdict for each row of interest, in any order. Called from several threads. */
  List<Verdict> judge(List<Row> rows);
}
