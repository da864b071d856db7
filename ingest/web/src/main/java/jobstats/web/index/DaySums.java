package jobstats.web.index;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.SortedSet;
import jobstats.insight.totals.Summand;
import jobstats.insight.usage.UsagePeriod;

/** Adds attempts up by day, as {@link UsageFact#within} would cut them. */
final class DaySums {
  private DaySums() {}

  /** Makes these days' rows of {@code days} anew. Its memory grows with their span. */
  static void addUp(Connection connection, ZoneId zone, SortedSet<Long> days) throws SQLException {
    String chosen = "day IN (SELECT unnest([" + IndexSchema.list(days, String::valueOf) + "]))";
    UsagePeriod span =
        UsagePeriod.of(
            LocalDate.ofEpochDay(days.getFirst()), LocalDate.ofEpochDay(days.getLast()), zone);
    IndexSchema.run(
        connection,
        "DELETE FROM days WHERE day BETWEEN %s AND %s AND %s"
            .formatted(days.getFirst(), days.getLast(), chosen));
    IndexSchema.run(
        connection,
        "INSERT INTO days BY NAME SELECT cluster, day, %s, %s FROM %s WHERE %s GROUP BY ALL ORDER BY day"
            .formatted(
                IndexSchema.groupColumns(),
                IndexSchema.list(
                    Summand.OF_PERIODS, summand -> "sum(%1$s) AS %1$s".formatted(summand.key())),
                parts(span, "attempts"),
                chosen));
  }

  /** Selects the part of each attempt in each day of the period: its columns, and {@code day}. */
  static String parts(UsagePeriod period, String attempts) {
    DaySql days = new DaySql(period);
    return """
    (SELECT * REPLACE (%s) FROM
      (SELECT *, %s AS share FROM
        (SELECT *, greatest(%s, %s) AS part_from, least(%s, %s) AS part_until FROM
          (SELECT *, unnest(generate_series(%s, %s))::INTEGER AS day FROM
            (SELECT *, greatest(start_time, %3$s) AS first_second, least(greatest(start_time, end_time - 1), %5$s - 1) AS last_second
             FROM %s WHERE %s)))))\
    """
        .formatted(
            cutSums("part_from"),
            share("part_from", "part_until"),
            period.from(),
            days.midnight("day"),
            period.until(),
            days.midnight("(day + 1)"),
            days.dayOf("first_second"),
            days.dayOf("last_second"),
            attempts,
            touching(period));
  }

  /** Selects the attempts that touch the period, each with the sums of its part there. */
  static String within(UsagePeriod period, String attempts) {
    return "(SELECT * REPLACE (%s) FROM (SELECT *, %s AS share FROM %s WHERE %s))"
        .formatted(
            cutSums("" + period.from()),
            share("" + period.from(), "" + period.until()),
            attempts,
            touching(period));
  }

  private static String cutSums(String from) {
    return IndexSchema.list(
        Summand.OF_PERIODS,
        summand ->
            summand == Summand.JOBS
                ? "CASE WHEN start_time >= " + from + " THEN jobs ELSE 0 END AS jobs"
                : "share * %1$s AS %1$s".formatted(summand.key()));
  }

  private static String share(String from, String until) {
    return "CASE WHEN end_time > start_time THEN (least(end_time, %s) - greatest(start_time, %s)) / (end_time - start_time) ELSE 1 END"
        .formatted(until, from);
  }

  private static String touching(UsagePeriod period) {
    return "start_time < %2$s AND end_time >= %1$s AND (end_time > %1$s OR start_time >= %1$s)"
        .formatted(period.from(), period.until());
  }
}
