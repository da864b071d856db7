package jobstats.web.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.Attempt;
import jobstats.core.js1.Js1;
import jobstats.core.store.JobTable;
import jobstats.core.store.RowKeys;

/**
 * Every row of one cluster, for the usage index, which decides for itself who sees what. It reads
 * through the index on {@code time_end}, in slices, and takes no lock.
 */
public final class JobFeed {
  /** Ended rows are compared in batches of so many seconds of their ends. */
  public static final int BATCH_SECONDS = 600;

  private static final int SLICE_ROWS = 20_000;
  private static final int MOST_RANGES = 200;

  private final JobTable table;
  private final SqlRows rows;
  private final String cluster;
  private final String from;

  public JobFeed(Jobs jobs, String cluster) {
    this.rows = jobs.rows();
    this.table = rows.table();
    this.cluster = cluster;
    this.from =
        " FROM "
            + JobTable.nameOf(cluster)
            + " j FORCE INDEX (rollup2) WHERE j.time_end >= ? AND j.time_end < ?";
  }

  public String cluster() {
    return cluster;
  }

  /** The end of the oldest row; {@code now} if there is none. */
  public long oldest(long now) {
    return ends(1, now, " ORDER BY j.time_end LIMIT 1").orElse(now);
  }

  /** The first batch of the slice that lies before the batch {@code until}, or {@code least}. */
  public long sliceBefore(long until, long least) {
    return ends(
            least * BATCH_SECONDS,
            until * BATCH_SECONDS,
            " ORDER BY j.time_end DESC LIMIT 1 OFFSET " + SLICE_ROWS)
        .map(end -> end / BATCH_SECONDS)
        .orElse(least);
  }

  /**
   * For each batch that has rows, a number that changes when one of them does, or when their steps
   * can be read at last.
   */
  public Map<Long, Long> digests(long first, long until) {
    long withoutSteps = rows.steps().areGranted(cluster) ? 0 : 1;
    String sql =
        "SELECT j.time_end DIV "
            + BATCH_SECONDS
            + ", SUM(CRC32(CONCAT_WS(',', j.id_job, j.time_start, j.time_end, j.time_suspended,"
            + " j.state, j.id_user, j.tres_alloc, CRC32(j.account), CRC32(j.admin_comment))))"
            + from
            + " AND "
            + JobTable.STARTED
            + " GROUP BY 1";
    return table
        .database()
        .query(
            sql,
            List.of(Math.max(1, first * BATCH_SECONDS), until * BATCH_SECONDS),
            row -> Map.entry(row.getLong(1), row.getLong(2) + withoutSteps))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The keys of the rows in these batches, which are not none, each with its batch. */
  public Map<Long, Long> keys(NavigableSet<Long> batches) {
    Map<Long, Long> keys = new LinkedHashMap<>();
    // Batches can lie years apart, so the rows between them are left out in the database.
    List<String> ranges = new ArrayList<>();
    for (Long first = batches.getFirst(); first != null; ) {
      long until = first + 1;
      while (batches.contains(until)) {
        until++;
      }
      ranges.add(
          "j.time_end BETWEEN %s AND %s"
              .formatted(first * BATCH_SECONDS, until * BATCH_SECONDS - 1));
      first = batches.higher(until);
    }
    keys(
            Math.max(1, batches.getFirst() * BATCH_SECONDS),
            (batches.getLast() + 1) * BATCH_SECONDS,
            ranges.size() > MOST_RANGES ? "TRUE" : String.join(" OR ", ranges))
        .stream()
        .filter(row -> batches.contains(row.getValue() / BATCH_SECONDS))
        .forEach(row -> keys.put(row.getKey(), row.getValue() / BATCH_SECONDS));
    return keys;
  }

  /** The keys of the rows that have not ended. */
  public List<Long> openKeys() {
    return keys(0, 1, "j.time_start > 0").stream().map(Map.Entry::getKey).toList();
  }

  /** Each row that has started, by itself. One that ended without a summary has Slurm's counts. */
  public List<Attempt> rows(List<Long> keys) {
    RowKeys list = new RowKeys(keys);
    SqlCondition wanted =
        new SqlCondition("j.job_db_inx IN (" + list.sql() + ")", List.copyOf(list.parameters()));
    Map<Boolean, List<SqlRow>> lacking =
        rows.where(cluster, wanted.and(JobTable.STARTED), false).stream()
            .collect(
                Collectors.partitioningBy(row -> row.end() > 0 && Js1.isLackingIn(row.comment())));
    List<JobRecord> counted =
        rows.steps()
            .added(
                cluster,
                lacking.getOrDefault(true, List.of()).stream().map(JobRecord::of).toList(),
                Set.of(Detail.COUNTS));
    return Stream.concat(
            lacking.getOrDefault(false, List.of()).stream(),
            counted.stream().map(job -> (SqlRow) job.lines().getFirst()))
        .map(row -> new Attempt(row.row().job(), row.details(), List.of(row.row()), row.counts()))
        .toList();
  }

  private List<Map.Entry<Long, Long>> keys(long first, long until, String condition) {
    return table
        .database()
        .query(
            "SELECT j.job_db_inx, j.time_end" + from + " AND (" + condition + ")",
            List.of(first, until),
            row -> Map.entry(Long.parseUnsignedLong(row.getString(1)), row.getLong(2)));
  }

  private Optional<Long> ends(long first, long until, String order) {
    return table
        .database()
        .query(
            "SELECT j.time_end" + from + order,
            List.of(Math.max(1, first), until),
            row -> row.getLong(1))
        .stream()
        .findFirst();
  }
}
