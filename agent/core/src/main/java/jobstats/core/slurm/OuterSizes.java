package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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
  private final Set<JobId> ids = ConcurrentHashMap.newKeySet();
  private final Map<Long, List<SacctRow>> rows = new HashMap<>();

  OuterSizes(JobQuery query) {
    this.query = query;
  }

  /** Notes a job's row, on any thread. Slurm gives a new size its start as its submit time. */
  void note(SacctRow row) {
    boolean mayFollow =
        row.start() > 0 && row.start() <= query.from() && row.submitted() >= row.start();
    boolean goesOn = row.state() == JobState.RESIZING && row.end() >= query.until();
    if ((mayFollow || goesOn) && !row.label().contains("[")) {
      ids.add(new JobId(row.label()));
    }
  }

  /** {@code reader} gives each row of some jobs. */
  void read(BiConsumer<Set<JobId>, Consumer<SacctRow>> reader) {
    reader.accept(ids, row -> rows.computeIfAbsent(row.rawId(), _ -> new ArrayList<>()).add(row));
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
