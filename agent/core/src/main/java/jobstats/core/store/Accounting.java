package jobstats.core.store;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.slurm.Slurm;

/** Slurm's record of jobs. */
public interface Accounting {
  /** Every attempt of these raw ids that has started, running ones too. */
  List<Row> attempts(String cluster, Collection<Long> rawIds);

  /** For a site that gives us no database account. */
  static Accounting throughSacct(Slurm slurm, InstantSource clock) {
    return (cluster, rawIds) -> {
      Set<Long> wanted = Set.copyOf(rawIds);
      List<Row> rows = new ArrayList<>();
      slurm
          .jobs(Optional.of(cluster), clock)
          .forEach(
              JobQuery.of(JobScope.ALL).withIds(wanted.stream().map(JobId::of).toList()),
              Detail.MEASURABLE,
              job -> rows.addAll(wanted.contains(job.rawId()) ? job.rows() : List.of()));
      return rows;
    };
  }
}
