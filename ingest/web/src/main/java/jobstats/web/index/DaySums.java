package jobstats.web.index;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import jobstats.insight.totals.Summand;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsagePeriod;

/** Adds attempts up by day, as {@link UsageFact#within} would cut them. */
final class DaySums {
  /** A statement's memory grows with its days, times the groups that have jobs on each. */
  private static final long DAYS_AT_ONCE = 32;

  private static final long MOST_DAYS_AT_ONCE = 1024;
  private static final long FEW_ATTEMPTS = 100;

  /** Selects the sum of each summand, under its own name. */
  static final String SUMS =
      IndexSchema.list(Summand.OF_PERIODS, summand -> "sum(%1$s) AS %1$s".formatted(summand.key()));

  private DaySums() {}

  /** Makes anew the rows of {@code days} that these facts of the cluster lie in. */
  static void addUp(Connection connection, ZoneId zone, String cluster, List<UsageFact> changed)
      throws SQLException {
    NavigableSet<Long> days = new TreeSet<>();
    Map<Long, LongSummaryStatistics> longJobs = new HashMap<>();
    for (UsageFact fact : changed) {
      long first = day(fact.start(), zone);
      long last = day(fact.end(), zone);
      if (last - first < DAYS_AT_ONCE) {
        LongStream.rangeClosed(first, last).forEach(days::add);
      } else {
        LongSummaryStatistics span =
            longJobs.computeIfAbsent(fact.uid(), _ -> new LongSummaryStatistics());
        span.accept(first);
        span.accept(last);
      }
    }
    String ofCluster = "cluster = " + IndexSchema.literal(cluster);
    while (!days.isEmpty()) {
      NavigableSet<Long> some = days.headSet(days.first() + DAYS_AT_ONCE, false);
      String chosen = "day IN (SELECT unnest([" + IndexSchema.list(some, String::valueOf) + "]))";
      replace(connection, span(some.first(), some.last(), zone), ofCluster, chosen);
      some.clear();
    }
    // A row from 1970 would have all of history added up again, so only its user's is.
    for (Map.Entry<Long, LongSummaryStatistics> user : longJobs.entrySet()) {
      long last = user.getValue().getMax();
      for (long first = user.getValue().getMin(); first <= last; first += MOST_DAYS_AT_ONCE) {
        replace(
            connection,
            span(first, Math.min(last, first + MOST_DAYS_AT_ONCE - 1), zone),
            ofCluster + " AND uid = " + user.getKey(),
            "TRUE");
      }
    }
  }

  /** Adds all attempts up into an empty table, in statements that each need little memory. */
  static void addUpAll(Connection connection, ZoneId zone, String table) throws SQLException {
    // How many attempts start in each month or so. Few can be added up over a long span at once.
    NavigableMap<Long, Long> starts = new TreeMap<>();
    long last = Long.MIN_VALUE;
    for (long[] some :
        IndexSchema.query(
            connection,
            "SELECT min(start_time), max(greatest(start_time, end_time)), count(*) FROM attempts"
                + " GROUP BY start_time // "
                + DAYS_AT_ONCE * 86_400,
            List.of(),
            row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3)})) {
      starts.merge(day(some[0], zone), some[2], Long::sum);
      last = Math.max(last, day(some[1], zone));
    }
    for (long first = starts.isEmpty() ? 0 : starts.firstKey(); first <= last; ) {
      long begun =
          starts.headMap(first + MOST_DAYS_AT_ONCE).values().stream().mapToLong(n -> n).sum();
      long until = first + (begun < FEW_ATTEMPTS ? MOST_DAYS_AT_ONCE : DAYS_AT_ONCE);
      insert(connection, table, span(first, until - 1, zone), "TRUE", "TRUE");
      first = until;
    }
  }

  private static void replace(Connection connection, UsagePeriod span, String whose, String days)
      throws SQLException {
    IndexSchema.run(
        connection, "DELETE FROM days WHERE %s AND %s AND %s".formatted(daysOf(span), whose, days));
    insert(connection, "days", span, whose, days);
  }

  private static void insert(
      Connection connection, String table, UsagePeriod span, String whose, String days)
      throws SQLException {
    IndexSchema.run(
        connection,
        "INSERT INTO %s BY NAME SELECT cluster, day, %s, %s FROM %s WHERE %s GROUP BY ALL ORDER BY day"
            .formatted(
                table,
                IndexSchema.groupColumns(),
                SUMS,
                parts(span, "(FROM attempts WHERE " + whose + ")"),
                days));
  }

  private static UsagePeriod span(long firstDay, long lastDay, ZoneId zone) {
    return UsagePeriod.of(LocalDate.ofEpochDay(firstDay), LocalDate.ofEpochDay(lastDay), zone);
  }

  private static long day(long second, ZoneId zone) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), zone).toEpochDay();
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

  /**
   * Selects the attempts that touch the period, each with the sums of its part there. Most need no
   * cutting.
   */
  static String within(UsagePeriod period, String attempts) {
    String inside =
        "start_time >= %1$s AND start_time < %2$s AND end_time <= %2$s"
            .formatted(period.from(), period.until());
    return "(SELECT * FROM %1$s WHERE %2$s UNION ALL SELECT * EXCLUDE (share) REPLACE (%3$s) FROM (SELECT *, %4$s AS share FROM %1$s WHERE %5$s AND NOT (%2$s)))"
        .formatted(
            attempts,
            inside,
            cutSums("" + period.from()),
            share("" + period.from(), "" + period.until()),
            touching(period));
  }

  /**
   * Selects the attempts that started in the period, with that {@code day} and what they {@code
   * waited}.
   */
  static String starts(UsagePeriod period, String attempts) {
    return "(SELECT *, (%s)::INTEGER AS day, (start_time - eligible_time)::INTEGER AS waited FROM %s WHERE eligible_time > 0 AND start_time >= %s AND start_time < %s)"
        .formatted(new DaySql(period).dayOf("start_time"), attempts, period.from(), period.until());
  }

  /** The same as rows of a {@link Rollup} that have no sums. */
  static String waits(UsagePeriod period, String attempts) {
    return "(SELECT cluster, day, %s, name, workload, greatest(0, waited)::VARCHAR AS waits FROM %s)"
        .formatted(IndexSchema.groupColumns(), starts(period, attempts));
  }

  /** The condition that {@code day} is one of the period's. */
  static String daysOf(UsagePeriod period) {
    return "day BETWEEN %s AND %s"
        .formatted(day(period.from(), period.zone()), day(period.until() - 1, period.zone()));
  }

  private static String cutSums(String from) {
    return IndexSchema.list(
        Summand.OF_PERIODS,
        summand ->
            summand == Summand.JOBS
                ? "CASE WHEN start_time >= " + from + " THEN jobs ELSE 0 END AS jobs"
                : "share * %1$s AS %1$s".formatted(summand.key()));
  }

  /** The share of an attempt between two seconds; below 0 if it lies outside. */
  static String share(String from, String until) {
    return "CASE WHEN end_time > start_time THEN (least(end_time, %s) - greatest(start_time, %s)) / (end_time - start_time) ELSE 1 END"
        .formatted(until, from);
  }

  static String touching(UsagePeriod period) {
    return "start_time < %2$s AND end_time >= %1$s AND (end_time > %1$s OR start_time >= %1$s)"
        .formatted(period.from(), period.until());
  }
}
