package jobstats.core.store;

import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;

/** Accounting through sacct, for a site that gives us no database account. */
public final class SacctAccounting implements Accounting {
  private final Sacct sacct;
  private final InstantSource clock;

  public SacctAccounting(Sacct sacct, InstantSource clock) {
    this.sacct = sacct;
    this.clock = clock;
  }

  @Override
  public List<Row> attempts(String cluster, Collection<Long> rawIds) {
    Set<Long> wanted = Set.copyOf(rawIds);
    List<SacctRow> all =
        sacct.jobs(
            Optional.of(cluster),
            wanted.stream().map(JobId::of).toList(),
            true,
            sacct.measurable());
    return Sacct.rows(
        all.stream().filter(row -> wanted.contains(row.rawId())).toList(), clock.instant());
  }
}
