package jobstats.web.index;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.UsageFact;

/** The index's tables, and the pieces of SQL that reading and writing them share. */
final class IndexSql {
  /** What a job is grouped by. */
  static final String GROUPS = "uid, \"user\", account, \"partition\", qos, gpu_model";

  /** The columns of {@code attempts} that make a fact, but for its sums. */
  static final String FACT =
      "raw_id, submit_time, job_id, name, " + GROUPS + ", start_time, end_time, waste";

  static final String SUMMANDS = each(Summand::key);

  private static final String GROUP_TYPES =
      "uid BIGINT, \"user\" VARCHAR, account VARCHAR, \"partition\" VARCHAR, qos VARCHAR, gpu_model"
          + " VARCHAR";
  private static final String SUM_TYPES = each(summand -> summand.key() + " DOUBLE");

  static final String ATTEMPT_TYPES =
      "(cluster VARCHAR, raw_id BIGINT, submit_time BIGINT, job_id VARCHAR, name VARCHAR, "
          + GROUP_TYPES
          + ", start_time BIGINT, end_time BIGINT, waste VARCHAR, "
          + SUM_TYPES
          + ")";

  /** {@code days} is {@code attempts} added up by day since 1970, and can be made again from it. */
  static final List<String> TABLES =
      List.of(
          "CREATE TABLE IF NOT EXISTS attempts " + ATTEMPT_TYPES,
          "CREATE TABLE IF NOT EXISTS days (cluster VARCHAR, day INTEGER, "
              + GROUP_TYPES
              + ", "
              + SUM_TYPES
              + ")",
          "CREATE TABLE IF NOT EXISTS batches (cluster VARCHAR, batch BIGINT, digest BIGINT,"
              + " good_until BIGINT)");

  private IndexSql() {}

  static String each(Function<Summand, String> text) {
    return Summand.OF_PERIODS.stream().map(text).collect(Collectors.joining(", "));
  }

  /** The attempts that touch a time, each with the {@code share} of it that lies there. */
  static String parts(long from, long until) {
    return """
    (SELECT *, CASE WHEN end_time > start_time
      THEN (least(end_time, %2$s) - greatest(start_time, %1$s)) / (end_time - start_time) ELSE 1 END AS share
    FROM attempts WHERE start_time < %2$s AND end_time >= %1$s AND (end_time > %1$s OR start_time >= %1$s))\
    """
        .formatted(from, until);
  }

  /**
   * Rows like those of the table of days, for a time within one day. It is {@link
   * UsageFact#within}.
   */
  static String day(long day, long from, long until) {
    String sums =
        each(
            summand ->
                (summand == Summand.JOBS
                        ? "sum(CASE WHEN start_time >= " + from + " THEN jobs ELSE 0 END)"
                        : "sum(share * " + summand.key() + ")")
                    + " AS "
                    + summand.key());
    return "SELECT cluster, "
        + day
        + " AS day, "
        + GROUPS
        + ", "
        + sums
        + " FROM "
        + parts(from, until)
        + " GROUP BY cluster, "
        + GROUPS;
  }

  /** From {@link #FACT} and {@link #SUMMANDS}. */
  static UsageFact fact(ResultSet row) throws SQLException {
    return new UsageFact(
        row.getLong(1),
        row.getLong(2),
        row.getString(3),
        row.getString(4),
        row.getLong(5),
        new Membership(
            row.getString(6),
            row.getString(7),
            row.getString(8),
            row.getString(9),
            row.getString(10)),
        row.getLong(11),
        row.getLong(12),
        Waste.named(row.getString(13)),
        sums(row, 14));
  }

  static Totals sums(ResultSet row, int first) throws SQLException {
    double[] values = new double[Summand.OF_PERIODS.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getDouble(first + i);
    }
    return Totals.ofPeriod(summand -> values[summand.index()]);
  }
}
