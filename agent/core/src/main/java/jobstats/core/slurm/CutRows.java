package jobstats.core.slurm;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.core.accounting.JobQuery;
import jobstats.core.job.JobId;

/**
 * The rows that reach beyond the span of the call that gave them. slurmdbd sends only the steps
 * that touch the span, so these would lack part of their CPU time and memory, and are read again by
 * id.
 */
final class CutRows {
  private record Key(String cluster, long rawId, long submitted) {
    Key(SacctRow row) {
      this(row.get(Field.CLUSTER), row.rawId(), row.submitted());
    }
  }

  private final boolean withSteps;

  /** By label, as the raw id of an array's last task stands for the whole array. */
  private final Set<JobId> ids = new LinkedHashSet<>();

  private final Map<Key, Optional<SacctRow>> whole = new HashMap<>();

  CutRows(List<Field> fields) {
    this.withSteps = fields.contains(Field.USAGE);
  }

  /** Notes a job's row if it is cut, and returns whether it is. One that runs has no counts yet. */
  boolean note(SacctRow row, JobQuery query) {
    boolean cut =
        withSteps
            && row.end() > 0
            && row.start() > 0
            && !row.label().contains("[")
            && (row.start() < query.from() || row.end() > query.until());
    if (cut) {
      ids.add(new JobId(row.label()));
      whole.put(new Key(row), Optional.empty());
    }
    return cut;
  }

  Set<JobId> ids() {
    return ids;
  }

  /** Takes a row that was read by id, with its steps, if it is one of those noted. */
  void take(SacctRow row) {
    whole.replace(new Key(row), Optional.of(row));
  }

  /** The row with all its steps. */
  SacctRow whole(SacctRow row) {
    return whole.isEmpty() ? row : whole.getOrDefault(new Key(row), Optional.empty()).orElse(row);
  }
}
