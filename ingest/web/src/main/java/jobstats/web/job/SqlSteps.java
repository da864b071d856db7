package jobstats.web.job;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Gatherers;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRecord;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Ending;
import jobstats.core.job.JobState;
import jobstats.core.job.JobStep;
import jobstats.core.job.SlurmAmount;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.StepTally;
import jobstats.core.sql.Database;
import jobstats.core.store.RowKeys;
import jobstats.core.store.StepTable;

/** Reads Slurm's step table. Without a grant on it, jobs have no steps and no counts. */
final class SqlSteps {
  private static final int JOBS_AT_ONCE = 500;

  private static final long NO_COMPONENT = 0xfffffffeL;

  /** These two have the same id at every site. */
  private static final String MEMORY = "2";

  private static final String DISK = "6";

  private static final String COLUMNS =
      """
      job_db_inx, id_step, step_het_comp, step_name, time_start, time_end, time_suspended, state, exit_code,
        user_sec + sys_sec + (user_usec + sys_usec) / 1e6 AS cpu_seconds, nodes_alloc,
        tres_usage_in_tot, tres_usage_in_max, tres_usage_out_tot,
        (SELECT MAX(id) FROM tres_table WHERE type = 'gres' AND name = 'gpuutil') AS gpu_load,
        (SELECT MAX(id) FROM tres_table WHERE type = 'gres' AND name = 'gpumem') AS gpu_memory\
      """;

  private final Database database;
  private final InstantSource clock;
  private final Log log;

  SqlSteps(Database database, InstantSource clock, Log log) {
    this.database = database;
    this.clock = clock;
    this.log = log.withoutRepeats(clock);
  }

  /** The jobs with their counts and steps, if the details ask for those. */
  List<JobRecord> added(String cluster, List<JobRecord> jobs, Set<Detail> details) {
    boolean keeps = details.contains(Detail.STEPS);
    if (!keeps && !details.contains(Detail.COUNTS)) {
      return jobs;
    }
    Map<Long, SlurmCounts> counts = new HashMap<>();
    try {
      jobs.stream()
          .flatMap(job -> job.lines().stream())
          .map(SqlRow.class::cast)
          .gather(Gatherers.windowFixed(JOBS_AT_ONCE))
          .forEach(some -> counts.putAll(read(cluster, some, keeps)));
    } catch (Failure e) {
      if (!SqlGrants.areLacking(e)) {
        throw e;
      }
      log.warn(
          "jobs are shown without their steps: SELECT is not granted on "
              + StepTable.nameOf(cluster));
      return jobs;
    }
    return jobs.stream()
        .map(
            job ->
                job.withLines(
                    line -> {
                      SqlRow row = (SqlRow) line;
                      return row.withCounts(
                          counts.getOrDefault(row.place().key(), SlurmCounts.NONE));
                    }))
        .toList();
  }

  boolean areGranted(String cluster) {
    try {
      database.query(
          "SELECT %s FROM %s LIMIT 0".formatted(COLUMNS, StepTable.nameOf(cluster)),
          List.of(),
          _ -> true);
      return true;
    } catch (Failure e) {
      if (!SqlGrants.areLacking(e)) {
        throw e;
      }
      return false;
    }
  }

  private Map<Long, SlurmCounts> read(String cluster, List<SqlRow> rows, boolean keeps) {
    Map<Long, SqlRow> byKey = new HashMap<>();
    rows.forEach(row -> byKey.put(row.place().key(), row));
    RowKeys keys = new RowKeys(List.copyOf(byKey.keySet()));
    String sql =
        "SELECT %s FROM %s WHERE deleted = 0 AND job_db_inx IN (%s)"
            .formatted(COLUMNS, StepTable.nameOf(cluster), keys.sql());
    long now = clock.instant().getEpochSecond();
    return database.call(
        connection -> {
          IdentityHashMap<SqlRow, StepTally> tallies = new IdentityHashMap<>();
          try (PreparedStatement statement = Database.prepare(connection, sql, keys.parameters())) {
            // A job can have more steps than fit in memory.
            statement.setFetchSize(1000);
            try (ResultSet result = statement.executeQuery()) {
              while (result.next()) {
                SqlRow job =
                    Objects.requireNonNull(
                        byKey.get(Long.parseUnsignedLong(result.getString("job_db_inx"))));
                tallies
                    .computeIfAbsent(job, _ -> new StepTally(job.state(), job.end(), keeps))
                    .add(step(result, job, now));
              }
            }
          }
          Map<Long, SlurmCounts> counts = new HashMap<>();
          tallies.forEach(
              (job, tally) ->
                  counts.put(job.place().key(), tally.counts(job.row().job().allocation())));
          return counts;
        });
  }

  private static JobStep step(ResultSet row, SqlRow job, long now) throws SQLException {
    long start = row.getLong("time_start");
    // As in sacct, a step whose end was lost ends with its job.
    boolean lost =
        row.getLong("time_end") == 0 && job.end() > 0 && job.state() != JobState.RESIZING;
    long end = lost ? job.end() : row.getLong("time_end");
    JobState state = lost ? job.state() : JobState.ofCode(row.getLong("state"));
    long paused = row.getLong("time_suspended");
    long span = start == 0 ? 0 : (end > 0 ? end : now) - start;
    String usage = row.getString("tres_usage_in_tot");
    double peak = SlurmAmount.in(usage, MEMORY);
    return new JobStep(
        id(row),
        row.getString("step_name"),
        start,
        end,
        Math.max(0, span - (state == JobState.SUSPENDED ? now - paused : paused)),
        state,
        Ending.ofStatus(row.getLong("exit_code"), OptionalLong.empty(), "", ""),
        new SlurmCounts(
            row.getDouble("cpu_seconds"),
            peak > 0
                ? peak
                : SlurmAmount.in(row.getString("tres_usage_in_max"), MEMORY)
                    * row.getInt("nodes_alloc"),
            SlurmAmount.in(usage, Long.toString(row.getLong("gpu_load"))),
            SlurmAmount.in(usage, Long.toString(row.getLong("gpu_memory"))),
            SlurmAmount.in(usage, DISK),
            SlurmAmount.in(row.getString("tres_usage_out_tot"), DISK)));
  }

  /** As sacct prints it. */
  private static String id(ResultSet row) throws SQLException {
    int number = row.getInt("id_step");
    long component = row.getLong("step_het_comp");
    return switch (number) {
      case -3 -> "TBD";
      case -4 -> "extern";
      case -5 -> "batch";
      case -6 -> "interactive";
      default -> number + (component < NO_COMPONENT ? "+" + component : "");
    };
  }
}
