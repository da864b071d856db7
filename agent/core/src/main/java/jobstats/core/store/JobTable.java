package jobstats.core.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Spelling;
import jobstats.core.job.Allocation;
import jobstats.core.job.ClusterName;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.Sluid;
import jobstats.core.sql.Database;

/** Reads Slurm's job tables. No read takes a lock. */
public final class JobTable implements Accounting {
  /** Rows that are not deleted, of jobs that have started. */
  public static final String STARTED =
      "j.deleted = 0 AND j.time_start > 0 AND NOT (j.nodelist <=> 'None assigned')";

  /** How many columns a row is read from. */
  public static final int WIDTH = 17;

  private static final long NO_VALUE = 4_294_967_294L;
  private static final int NO_SUCH_TABLE = 1146;

  private final Database database;
  private final InstantSource clock;

  private volatile Map<String, String> tresNames = Map.of();

  public JobTable(Database database, InstantSource clock) {
    this.database = database;
    this.clock = clock;
  }

  /** The quoted name of a cluster's table. */
  public static String nameOf(String cluster) {
    return "`" + ClusterName.checked(cluster) + "_job_table`";
  }

  public Database database() {
    return database;
  }

  @Override
  public List<Row> attempts(String cluster, Collection<Long> rawIds) {
    return select(
        cluster, "j.id_job IN " + Database.placeholders(rawIds.size()), List.copyOf(rawIds));
  }

  /** The rows of started jobs that have these values of {@code job_db_inx}, which are not none. */
  public List<Row> withKeys(String cluster, List<Long> keys) {
    RowKeys list = new RowKeys(keys);
    return select(cluster, "j.job_db_inx IN (" + list.sql() + ")", list.parameters());
  }

  private List<Row> select(String cluster, String condition, List<?> parameters) {
    return select(cluster, STARTED + " AND " + condition, parameters, "", _ -> true).stream()
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * The rows that meet {@code condition}, in which the table is {@code j}, also if they have not
   * started.
   *
   * @param more columns for {@code reader}, each with a comma in front, which stand after column
   *     {@link #WIDTH}
   */
  public <T> List<Map.Entry<Row, T>> select(
      String cluster,
      String condition,
      List<?> parameters,
      String more,
      Database.RowReader<T> reader) {
    // Until an upgrade to 26.05 adds the column sluid, that name means the outer NULL.
    String sql =
        """
        SELECT j.job_db_inx, j.id_job, j.id_array_job, j.id_array_task, j.het_job_id, j.het_job_offset,
          j.time_start, j.time_end, j.state, j.nodes_alloc, j.nodelist, j.tres_alloc, j.admin_comment,
          EXISTS (SELECT 1 FROM %1$s o WHERE o.id_job = j.id_job AND o.time_submit > j.time_submit AND o.deleted = 0),
          (SELECT MAX(o.time_end) FROM %1$s o WHERE o.id_job = j.id_job AND o.time_submit < j.time_submit
            AND o.time_end + 1 >= LEAST(j.time_start, j.time_submit) AND o.state & %2$s),
          (SELECT (SELECT sluid FROM %1$s o WHERE o.job_db_inx = j.job_db_inx) FROM (SELECT NULL AS sluid) absent),
          j.time_suspended%4$s
        FROM %1$s j WHERE %3$s\
        """
            .formatted(nameOf(cluster), JobState.RESIZING.code(), condition, more);
    long now = clock.instant().getEpochSecond();
    return database.call(
        connection -> {
          try {
            return Database.query(
                connection,
                sql,
                parameters,
                result -> Map.entry(row(cluster, result, now, connection), reader.read(result)));
          } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_TABLE) {
              throw unknown(cluster, clusters(connection), e);
            }
            throw e;
          }
        });
  }

  /** Fails with a clear message unless the cluster's table can be read. */
  public void require(String cluster) {
    select(cluster, "FALSE", List.of());
  }

  /** The clusters whose job table this account can see. */
  public List<String> clusters() {
    return database.call(JobTable::clusters);
  }

  private static List<String> clusters(Connection connection) throws SQLException {
    return Database.query(
        connection,
        "SHOW TABLES LIKE '%\\_job\\_table'",
        List.of(),
        r -> r.getString(1).replaceFirst("_job_table$", ""));
  }

  private static Failure unknown(String cluster, List<String> known, SQLException cause) {
    String hint =
        known.isEmpty()
            ? "It has no job table at all: check database.name."
            : Spelling.hint(cluster, known);
    return new Failure("Slurm's database has no cluster " + cluster + ". " + hint, cause);
  }

  private Row row(String cluster, ResultSet result, long now, Connection connection)
      throws SQLException {
    long rawId = result.getLong(2);
    long end = result.getLong(8);
    long resizedAt = result.getLong(15);
    long key = Long.parseUnsignedLong(result.getString(1));
    // A job that was queued before the upgrade has 0, and its cgroup is named by its key.
    Optional<String> sluid =
        Optional.ofNullable(result.getString(16))
            .map(Long::parseUnsignedLong)
            .flatMap(own -> Sluid.of(own == 0 ? key : own));
    Job job =
        new Job(
            cluster,
            rawId,
            label(
                rawId, result.getLong(3), result.getLong(4), result.getLong(5), result.getLong(6)),
            sluid,
            Math.max(resizedAt, result.getLong(7)),
            end == 0 ? now : end,
            result.getLong(17),
            end == 0,
            resizedAt > 0,
            allocation(text(result, 12), (int) result.getLong(10), connection),
            text(result, 11));
    return new Row(
        job,
        OptionalLong.of(key),
        JobState.ofCode(result.getLong(9)),
        text(result, 13),
        !result.getBoolean(14),
        result.getLong(7));
  }

  private static String label(long rawId, long array, long task, long het, long offset) {
    if (array != 0 && task < NO_VALUE) {
      return array + "_" + task;
    }
    return het != 0 && het < NO_VALUE && offset < NO_VALUE
        ? het + "+" + offset
        : Long.toString(rawId);
  }

  /** TRES ids differ by site, and a site can add one while a service runs. */
  private Allocation allocation(String tres, int nodes, Connection connection) throws SQLException {
    Set<String> unknown = new HashSet<>();
    Allocation allocation =
        Allocation.parse(
            tres,
            nodes,
            id -> {
              String name = tresNames.get(id);
              if (name == null) {
                unknown.add(id);
              }
              return name == null ? "" : name;
            });
    if (unknown.isEmpty()) {
      return allocation;
    }
    Map<String, String> names = new HashMap<>(tresNames);
    unknown.forEach(id -> names.put(id, ""));
    Database.query(
            connection,
            "SELECT id, type, name FROM tres_table",
            List.of(),
            r ->
                Map.entry(
                    r.getString(1), text(r, 2) + (text(r, 3).isEmpty() ? "" : "/" + text(r, 3))))
        .forEach(entry -> names.put(entry.getKey(), entry.getValue()));
    tresNames = names;
    return Allocation.parse(tres, nodes, id -> names.getOrDefault(id, ""));
  }

  private static String text(ResultSet result, int column) throws SQLException {
    return Objects.requireNonNullElse(result.getString(column), "");
  }
}
