package jobstats.web.job;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.job.Allocation;
import jobstats.core.job.PendingJob;
import jobstats.core.sql.Database;
import jobstats.core.store.JobTable;

/** Reads everyone's jobs that are eligible and still wait, for those who may see every job. */
public final class SqlPending {
  private final Database database;

  public SqlPending(Jobs jobs) {
    database = jobs.rows().table().database();
  }

  public List<PendingJob> of(String cluster, long now) {
    Map<String, String> tres =
        database
            .query(
                "SELECT id, CONCAT_WS('/', type, NULLIF(name, '')) FROM tres_table",
                List.of(),
                row -> Map.entry(row.getString(1), row.getString(2)))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    return database.query(
        "SELECT j.`partition`, j.time_eligible, j.tres_req, SUM(GREATEST(1, j.array_task_pending))"
            + " FROM "
            + JobTable.nameOf(cluster)
            + " j FORCE INDEX (rollup2) WHERE j.time_end = 0 AND j.time_eligible BETWEEN 1 AND ?"
            + " AND j.time_start = 0 AND j.state = 0 AND j.deleted = 0 GROUP BY 1, 2, 3",
        List.of(now),
        row ->
            new PendingJob(
                row.getString(1),
                row.getLong(2),
                Allocation.parse(row.getString(3), 1, id -> tres.getOrDefault(id, "")),
                row.getLong(4)));
  }
}
