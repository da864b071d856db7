package jobstats.web.index;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;

/**
 * The months that the {@link Rollup}s have, each by its first day since 1970. A change to an
 * attempt takes its months off this list, so the rollups are never read where they are out of date.
 */
record SummedMonths(NavigableSet<Long> firstDays, ZoneId zone) {
  static SummedMonths read(Connection connection, ZoneId zone) throws SQLException {
    return new SummedMonths(
        new TreeSet<>(
            IndexSchema.query(
                connection, "SELECT day FROM summed_months", List.of(), row -> row.getLong(1))),
        zone);
  }

  /** Takes off the list the months that these facts lie in. */
  static void outdate(Connection connection, ZoneId zone, List<UsageFact> changed)
      throws SQLException {
    Set<Long> months = new HashSet<>();
    for (UsageFact fact : changed) {
      LocalDate last = monthOf(Math.max(fact.start(), fact.end()), zone);
      for (LocalDate month = monthOf(fact.start(), zone);
          !month.isAfter(last);
          month = month.plusMonths(1)) {
        months.add(month.toEpochDay());
      }
    }
    if (!months.isEmpty()) {
      IndexSchema.run(
          connection,
          "DELETE FROM summed_months WHERE day IN (%s)"
              .formatted(IndexSchema.list(months, String::valueOf)));
    }
  }

  /** The longest unbroken run of them that lies wholly in the period. */
  Optional<UsagePeriod> longestIn(UsagePeriod period) {
    Optional<UsagePeriod> longest = Optional.empty();
    long from = 0;
    long until = Long.MIN_VALUE;
    for (long first : firstDays) {
      UsagePeriod month = month(LocalDate.ofEpochDay(first));
      if (month.from() >= period.from() && month.until() <= period.until()) {
        from = month.from() == until ? from : month.from();
        until = month.until();
        if (until - from > longest.map(run -> run.until() - run.from()).orElse(0L)) {
          longest = Optional.of(month.part(from, until));
        }
      }
    }
    return longest;
  }

  /** Adds up the newest month that is over and not on the list. Returns false if there is none. */
  boolean addNext(Connection connection, long now) throws SQLException {
    long oldest =
        IndexSchema.query(
                connection,
                "SELECT coalesce(min(day), 2147483647) FROM days",
                List.of(),
                row -> row.getLong(1))
            .getFirst();
    for (LocalDate after = monthOf(now, zone);
        after.toEpochDay() > oldest;
        after = after.minusMonths(1)) {
      LocalDate first = after.minusMonths(1);
      if (!firstDays.contains(first.toEpochDay())) {
        for (Rollup rollup : Rollup.values()) {
          addUp(connection, rollup, month(first));
        }
        IndexSchema.run(
            connection, "INSERT INTO summed_months VALUES (" + first.toEpochDay() + ")");
        return true;
      }
    }
    return false;
  }

  private static void addUp(Connection connection, Rollup rollup, UsagePeriod month)
      throws SQLException {
    String days = DaySums.daysOf(month);
    IndexSchema.run(connection, "DELETE FROM " + rollup.table() + " WHERE " + days);
    IndexSchema.run(
        connection,
        """
        INSERT INTO %s BY NAME
        SELECT %s AS day, %s AS uid, %s, %s, string_agg(waits, ',') AS waits
        FROM (FROM %s UNION ALL BY NAME FROM %s) GROUP BY ALL\
        """
            .formatted(
                rollup.table(),
                rollup.has(UsageKey.DAY)
                    ? "day"
                    : month.day(month.from()).toEpochDay() + "::INTEGER",
                rollup.has(UsageKey.USER) ? "uid" : "NULL",
                IndexSchema.list(
                    Stream.of(UsageKey.values())
                        .filter(key -> !key.isTime() && rollup.has(key))
                        .toList(),
                    key -> '"' + key.key() + '"'),
                DaySums.SUMS,
                rollup.has(UsageKey.NAME)
                    ? DaySums.within(month, "attempts")
                    : "(FROM days WHERE " + days + ")",
                DaySums.waits(month, "attempts")));
  }

  private UsagePeriod month(LocalDate first) {
    return UsagePeriod.of(first, first.plusMonths(1).minusDays(1), zone);
  }

  private static LocalDate monthOf(long second, ZoneId zone) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), zone).withDayOfMonth(1);
  }
}
