package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;

/**
 * The sizes that resized jobs had outside a query's span. Each is a row of its own, which slurmdbd
 * does not send, so the jobs that may have such rows are read again by id.
 */
final class OuterSizes {
  private final JobQuery query;
  private final boolean wanted;
  private final Set<JobId> ids = ConcurrentHashMap.newKeySet();
  private final Set<Long> rawIds = ConcurrentHashMap.newKeySet();
  private final Map<Long, List<SacctRow>> rows = new HashMap<>();

  OuterSizes(JobQuery query, boolean wanted) {
    this.query = query;
    this.wanted = wanted;
  }

  /** Notes a job's row, on any thread. Slurm gives a new size its start as its submit time. */
  void note(SacctRow row) {
    boolean mayFollow =
        row.start() > 0 && row.start() <= query.from() && row.submitted() >= row.start();
    boolean goesOn = row.state() == JobState.RESIZING && row.end() >= query.until();
    if (wanted && (mayFollow || goesOn) && !row.label().contains("[")) {
      ids.add(new JobId(row.label()));
      rawIds.add(row.rawId());
    }
  }

  Set<JobId> ids() {
    return ids;
  }

  /** Takes a row that was read by id, if it is of a job that was noted. */
  void take(SacctRow row) {
    if (rawIds.contains(row.rawId())) {
      rows.computeIfAbsent(row.rawId(), _ -> new ArrayList<>()).add(row);
    }
  }

  /** A job whose last size was not found in the query's states stays so, and is not selected. */
  JobRecord addedTo(JobRecord job) {
    List<SacctRow> known = rows.isEmpty() ? null : rows.get(job.rawId());
    return known == null
            || (!query.states().isEmpty() && job.lines().getLast().state() == JobState.RESIZING)
        ? job
        : job.withSizes(known);
  }
}
