package jobstats.core.store;

import java.util.Collection;
import java.util.List;
import jobstats.core.job.Row;

/** Slurm's record of jobs. */
public interface Accounting {
  /** Every attempt of these raw ids that has started, running ones too. */
  List<Row> attempts(String cluster, Collection<Long> rawIds);
}
