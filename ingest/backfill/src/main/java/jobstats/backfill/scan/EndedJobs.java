package jobstats.backfill.scan;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import jobstats.core.job.Row;
import jobstats.core.store.JobTable;

/** Reads a cluster's table by its index on {@code time_end}, as keys are not in time order. */
public final class EndedJobs implements JobScan {
  /** So many rows cost the server some tens of milliseconds, however large the table is. */
  private static final int SLICE_ROWS = 10_000;

  private static final String IN_SPAN = "j.time_end BETWEEN ? AND ?";

  private final JobTable table;
  private final String cluster;
  private final String from;

  /** Fails with a clear message unless the cluster's table can be read. */
  public EndedJobs(JobTable table, String cluster) {
    table.require(cluster);
    this.table = table;
    this.cluster = cluster;
    // Without the hint, the server reads the whole of a table that is not much larger than a slice.
    String hint =
        table
            .database()
            .query(
                "SELECT index_name FROM information_schema.statistics WHERE table_schema ="
                    + " DATABASE() AND table_name = ? AND column_name = 'time_end' AND seq_in_index"
                    + " = 1",
                List.of(cluster + "_job_table"),
                row -> " FORCE INDEX (`" + row.getString(1).replace("`", "``") + "`)")
            .stream()
            .findFirst()
            .orElse("");
    this.from = " FROM " + JobTable.nameOf(cluster) + " j" + hint + " WHERE " + IN_SPAN;
  }

  public String cluster() {
    return cluster;
  }

  @Override
  public Span firstSlice(Span span) {
    return table
        .database()
        .query(
            "SELECT j.time_end" + from + " ORDER BY j.time_end DESC LIMIT 1 OFFSET " + SLICE_ROWS,
            bounds(span),
            row -> new Span(row.getLong(1), span.newest()))
        .stream()
        .findFirst()
        .orElse(span);
  }

  @Override
  public List<Candidate> candidates(Span slice, String condition) {
    return candidates(slice, condition, "");
  }

  public long count(Span span, String condition) {
    return table
        .database()
        .query("SELECT COUNT(*)" + where(condition), bounds(span), row -> row.getLong(1))
        .getFirst();
  }

  /** The {@code count} newest jobs of {@code span} that ran for at least {@code runTime}. */
  public List<Row> newest(Span span, Duration runTime, int count) {
    return rows(
        candidates(span, "j.time_end >= j.time_start + " + runTime.toSeconds(), " LIMIT " + count));
  }

  @Override
  public List<Row> rows(List<Candidate> candidates) {
    if (candidates.isEmpty()) {
      return List.of();
    }
    return table.withKeys(cluster, candidates.stream().map(Candidate::key).toList()).stream()
        .filter(row -> !row.job().running())
        .sorted(Comparator.comparingLong((Row row) -> row.job().end()).reversed())
        .toList();
  }

  private List<Candidate> candidates(Span span, String condition, String limit) {
    return table
        .database()
        .query(
            "SELECT j.job_db_inx, j.time_end"
                + where(condition)
                + " ORDER BY j.time_end DESC"
                + limit,
            bounds(span),
            row -> new Candidate(Long.parseUnsignedLong(row.getString(1)), row.getLong(2)));
  }

  private String where(String condition) {
    return from + " AND " + condition + " AND " + JobTable.STARTED;
  }

  private static List<Long> bounds(Span span) {
    return List.of(span.oldest(), span.newest());
  }
}
