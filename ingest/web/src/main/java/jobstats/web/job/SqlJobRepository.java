package jobstats.web.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.accounting.AccountingRow;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.store.JobTable;

/**
 * Reads one cluster's jobs from Slurm's tables, in the order of their indexes: those that have not
 * ended, then the latest to end.
 *
 * @param within what the reader may see
 */
record SqlJobRepository(SqlRows rows, String name, SqlCondition within) implements JobRepository {
  static final int SCAN_ROWS = 500;

  /** A row that is an attempt's last, with the rows of its job that match too. */
  record Hit(Cursor place, JobRecord job, boolean newest) {}

  @Override
  public Optional<String> cluster() {
    return Optional.of(name);
  }

  @Override
  public JobList find(JobQuery query, Set<Detail> details) {
    if (!query.ids().isEmpty()) {
      return rows.steps().added(name, jobs(matching(query), true), details)::forEach;
    }
    return sink ->
        scan(query, "TRUE", Optional.empty(), false, SCAN_ROWS)
            .filter(Hit::newest)
            .map(Hit::job)
            .gather(Gatherers.windowFixed(SCAN_ROWS))
            .forEach(some -> rows.steps().added(name, some, details).forEach(sink));
  }

  @Override
  public Optional<String> script(Job job) {
    String scripts = JobTable.nameOf(name).replace("_job_table`", "_job_script_table`");
    return column(
        "(SELECT batch_script FROM " + scripts + " s WHERE s.hash_inx = j.script_hash_inx)", job);
  }

  /** The column's top bit says that it is by the core. */
  @Override
  public OptionalLong mebibytesPerCpu(Job job) {
    return column("IF(j.mem_req >> 63, j.mem_req & 0xffffffffffff, NULL)", job).stream()
        .mapToLong(Long::parseLong)
        .findAny();
  }

  /** The jobs of the rows that meet a condition, oldest first. */
  List<JobRecord> jobs(SqlCondition condition, boolean texts) {
    return grouped(rows.where(name, within.and(condition), texts));
  }

  /**
   * The hits beyond a place, read a piece at a time as the stream is consumed.
   *
   * @param only a further condition on a hit's own row
   * @param size the rows in a piece
   */
  Stream<Hit> scan(
      JobQuery query, String only, Optional<Cursor> start, boolean backwards, int size) {
    SqlCondition matching = matching(query);
    SqlCondition last =
        within.and(matching).and("j.deleted = 0 AND NOT " + SqlCondition.RESIZED).and(only);
    // The optimiser would rather sort all of a user's rows than read these in order.
    String index = query.scope().users().size() == 1 ? "sacct_def2" : "rollup2";
    boolean present = !query.states().isEmpty() && query.presentStates().equals(query.states());
    boolean past = !query.states().isEmpty() && query.states().stream().allMatch(JobState::isEnd);
    List<SqlCondition> parts = new ArrayList<>();
    boolean amongEnded = start.map(place -> place.end() > 0).orElse(backwards);
    UnaryOperator<SqlCondition> beyond =
        part -> start.map(place -> part.and(backwards ? '>' : '<', place)).orElse(part);
    SqlCondition running = last.and("j.time_end = 0");
    SqlCondition ended = last.and("j.time_end >= ?", Math.max(1, query.from()));
    if (!past && (backwards || !amongEnded)) {
      parts.add(amongEnded ? running : beyond.apply(running));
    }
    if (!present && (!backwards || amongEnded)) {
      parts.add(amongEnded ? beyond.apply(ended) : ended);
    }
    return (backwards ? parts.reversed() : parts)
        .stream()
            .flatMap(part -> pages(part, index, backwards, size))
            .flatMap(page -> hits(page.stream().map(Head::id).toList(), matching, query.until()));
  }

  /** Those of these rows that still match, in the same order. */
  Stream<Hit> again(JobQuery query, List<RowId> ids) {
    return ids.isEmpty() ? Stream.of() : hits(ids, matching(query), query.until());
  }

  /** A place and its raw id. */
  private record Head(Cursor place, long rawId) {
    RowId id() {
      return new RowId(place.key(), rawId);
    }
  }

  private Stream<List<Head>> pages(SqlCondition part, String index, boolean backwards, int size) {
    String order = backwards ? Cursor.COLUMNS : Cursor.COLUMNS.replace(",", " DESC,") + " DESC";
    Function<SqlCondition, List<Head>> page =
        where ->
            rows.table()
                .database()
                .query(
                    "SELECT %s, j.id_job FROM %s j FORCE INDEX (%s) WHERE %s ORDER BY %s LIMIT %d"
                        .formatted(
                            Cursor.COLUMNS, JobTable.nameOf(name), index, where.sql(), order, size),
                    where.parameters(),
                    row -> new Head(Cursor.of(row), row.getLong("id_job")));
    return Stream.iterate(
        page.apply(part),
        some -> !some.isEmpty(),
        some ->
            some.size() < size
                ? List.of()
                : page.apply(part.and(backwards ? '>' : '<', some.getLast().place())));
  }

  private Stream<Hit> hits(List<RowId> ids, SqlCondition matching, long until) {
    SqlCondition resized = SqlCondition.of(SqlCondition.RESIZED).and("j.time_eligible < ?", until);
    SqlCondition ofTheirJobs =
        within
            .and(SqlCondition.any(List.of(matching, resized)))
            .andIn("j.id_job", ids.stream().map(RowId::rawId).distinct().toList());
    List<SqlRow> all = rows.where(name, ofTheirJobs, false);
    Map<Long, Hit> byKey = new HashMap<>();
    for (JobRecord job : grouped(all)) {
      for (AccountingRow line : job.lines()) {
        Cursor place = ((SqlRow) line).place();
        byKey.put(place.key(), new Hit(place, job, line.equals(job.lines().getLast())));
      }
    }
    return ids.stream().flatMap(id -> Stream.ofNullable(byKey.get(id.key())));
  }

  private static List<JobRecord> grouped(List<SqlRow> all) {
    return all.stream().collect(Collectors.groupingBy(SqlRow::rawId)).values().stream()
        .flatMap(own -> JobRecord.of(own).stream())
        .sorted(Comparator.comparingLong(JobRecord::submitted))
        .toList();
  }

  private SqlCondition matching(JobQuery query) {
    List<Long> uids =
        query.scope().users().stream()
            .flatMap(user -> new SqlUsers(rows).uids(name, user).stream())
            .distinct()
            .toList();
    return SqlCondition.ofTime(query)
        .and(SqlCondition.any(query.ids().stream().map(id -> SqlCondition.of(id, true)).toList()))
        .andIn("j.id_user", uids)
        .andIn("j.account", query.scope().accounts())
        .andIn("j.`partition`", query.scope().partitions())
        .andIn("j.job_name", query.names());
  }

  private Optional<String> column(String column, Job job) {
    SqlCondition own = within.and("j.id_job = ? AND j.time_submit <= ?", job.rawId(), job.start());
    return rows
        .table()
        .database()
        .query(
            "SELECT %s FROM %s j WHERE %s ORDER BY j.time_submit DESC LIMIT 1"
                .formatted(column, JobTable.nameOf(name), own.sql()),
            own.parameters(),
            row -> Optional.ofNullable(row.getString(1)))
        .stream()
        .flatMap(Optional::stream)
        .findAny();
  }
}
