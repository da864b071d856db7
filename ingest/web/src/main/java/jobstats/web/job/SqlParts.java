package jobstats.web.job;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.store.JobTable;
import jobstats.web.identity.Visibility;

/** Reads the states of a job's parts, without the rest of their rows, as an array can be huge. */
record SqlParts(Jobs jobs, String cluster, Visibility visibility) {
  static final int MOST_ROWS = 50_000;

  /** As its task's number, the row of an array's waiting tasks has this or the next. */
  private static final long NO_VALUE = 4_294_967_294L;

  /** The newest job that has this id itself. For a task without a row, that is its array. */
  Optional<JobRecord> own(JobId id) {
    SqlJobRepository seen =
        new SqlJobRepository(jobs.rows(), cluster, SqlCondition.of(visibility, ""));
    return Stream.of(id, new JobId(JobId.leaderOf(id.text())))
        .distinct()
        .flatMap(one -> seen.jobs(SqlCondition.of(one, false), false).stream())
        .reduce((one, other) -> other.submitted() > one.submitted() ? other : one);
  }

  /** The newest row of each part that the id names or may name, among those submitted since. */
  List<JobPart> of(JobId id, long since) {
    SqlCondition ranges =
        SqlCondition.of(
            "j.id_array_job = ? AND j.id_array_task >= " + NO_VALUE,
            Long.parseLong(JobId.leaderOf(id.text())));
    SqlCondition where =
        SqlCondition.of(visibility, "")
            .and(SqlCondition.any(List.of(SqlCondition.of(id, true), ranges)))
            .and("j.deleted = 0 AND j.time_submit >= ?", since);
    Map<String, JobPart> newest = new LinkedHashMap<>();
    jobs.rows()
        .table()
        .database()
        .query(
            """
            SELECT j.id_job, j.id_array_job, j.id_array_task, j.array_task_str, j.het_job_id,
              j.het_job_offset, j.state, IF(%s, j.time_start, 0) AS started, j.time_end
            FROM %s j WHERE %s ORDER BY j.id_array_task DESC, j.time_submit DESC LIMIT %d\
            """
                .formatted(JobTable.STARTED, JobTable.nameOf(cluster), where.sql(), MOST_ROWS),
            where.parameters(),
            SqlParts::read)
        .forEach(part -> newest.putIfAbsent(part.label(), part));
    return newest.values().stream().sorted(JobPart.BY_NUMBER).toList();
  }

  /** Slurm stores waiting tasks as a mask: {@code 0x2E} is {@code 1-3,5}. */
  static String tasks(String mask) {
    if (!mask.matches("0x\\p{XDigit}+")) {
      return mask;
    }
    BitSet bits = new BitSet();
    for (int bit = 0; bit < 4 * (mask.length() - 2); bit++) {
      int digit = Character.digit(mask.charAt(mask.length() - 1 - bit / 4), 16);
      bits.set(bit, ((digit >> (bit % 4)) & 1) == 1);
    }
    StringJoiner ranges = new StringJoiner(",");
    for (int first = bits.nextSetBit(0); first >= 0; ) {
      int last = bits.nextClearBit(first) - 1;
      ranges.add(first + (last > first ? "-" + last : ""));
      first = bits.nextSetBit(last + 1);
    }
    return ranges.toString();
  }

  private static JobPart read(ResultSet row) throws SQLException {
    JobState state = JobState.ofCode(row.getLong("state"));
    return new JobPart(label(row), state, state, row.getLong("started"), row.getLong("time_end"));
  }

  private static String label(ResultSet row) throws SQLException {
    long array = row.getLong("id_array_job");
    long task = row.getLong("id_array_task");
    String waiting = tasks(Objects.requireNonNullElse(row.getString("array_task_str"), ""));
    if (array != 0 && (task < NO_VALUE || !waiting.isEmpty())) {
      return array + "_" + (task < NO_VALUE ? task : "[" + waiting + "]");
    }
    long leader = row.getLong("het_job_id");
    long offset = row.getLong("het_job_offset");
    return leader != 0 && offset < NO_VALUE ? leader + "+" + offset : row.getString("id_job");
  }
}
