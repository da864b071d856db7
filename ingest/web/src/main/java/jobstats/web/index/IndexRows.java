package jobstats.web.index;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import jobstats.core.sql.Database;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The rows that one question reads: those of its scopes, with the jobs that still run. */
final class IndexRows {
  private static final int DEADLINE_SECONDS = 25;
  private static final String RUNNING = "fresh";

  private final Connection connection;
  private final ZoneId storedZone;
  private final SummedMonths months;
  private final List<UsageScope> scopes;
  private final boolean anyRuns;
  private final boolean rollsUp;
  private final long now;

  interface RowSink {
    void accept(ResultSet row) throws SQLException;
  }

  /**
   * Fills the connection's temporary tables. No job has ended after {@code now}.
   *
   * @param storedZone whose days the sums are kept by
   */
  IndexRows(
      Connection connection,
      ZoneId storedZone,
      List<UsageScope> scopes,
      UsageQuestion question,
      List<UsageFact> running,
      long now)
      throws SQLException {
    this.connection = connection;
    this.storedZone = storedZone;
    this.months = SummedMonths.read(connection, storedZone);
    this.scopes = scopes;
    this.now = now;
    List<UsageFact> wanted =
        running.stream()
            .filter(
                fact ->
                    question.needs(fact) && scopes.stream().anyMatch(scope -> scope.includes(fact)))
            .toList();
    anyRuns = !wanted.isEmpty();
    if (anyRuns) {
      IndexSchema.stage(connection, wanted);
    }
    rollsUp = !question.rollUp().isEmpty();
    if (rollsUp) {
      stageRollUp(question.rollUp());
    }
  }

  /** Selects rows whose sums add up to those of the period. They have these keys' columns. */
  String sums(UsagePeriod period, List<UsageKey> keys) {
    BiFunction<UsagePeriod, String, String> cut =
        UsageKey.hasTime(keys) ? DaySums::parts : DaySums::within;
    boolean byDay =
        fitsZone(period, keys)
            && !keys.contains(UsageKey.NAME)
            && !keys.contains(UsageKey.WORKLOAD);
    return withRollup(
        period,
        keys,
        (part, table) ->
            byDay && !table.equals(RUNNING)
                ? union(endedByDay(new UsagePeriod(part.from(), part.until(), storedZone)))
                : cut.apply(part, table));
  }

  /** The same for the {@code waits} of the jobs that started in the period, with a {@code day}. */
  String waits(UsagePeriod period, List<UsageKey> keys) {
    return withRollup(period, keys, DaySums::waits);
  }

  /** Selects the attempts that touch the period, each with the sums of its part there. */
  String attempts(UsagePeriod period) {
    return inScope(DaySums.within(period, all()));
  }

  List<String> clusters() {
    return scopes.stream().map(UsageScope::cluster).toList();
  }

  /** Selects the attempts of all times, uncut. */
  String wholeAttempts() {
    return inScope(all());
  }

  /** See {@link DaySums#starts}. */
  String starts(UsagePeriod period) {
    return inScope(DaySums.starts(period, all()));
  }

  /** Runs a query that has one of the selects above, and after it the parameters {@code more}. */
  void forEach(String sql, List<String> more, RowSink sink) throws SQLException {
    List<Object> parameters = new ArrayList<>();
    scopes.forEach(scope -> parameters.addAll(scope.parameters()));
    parameters.addAll(more);
    try (PreparedStatement statement = Database.prepare(connection, sql, parameters)) {
      statement.setQueryTimeout(DEADLINE_SECONDS);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          sink.accept(rows);
        }
      }
    }
  }

  /** The key's SQL. A week or a month is given by its first day; day 0 was a Thursday. */
  String column(UsageKey key) {
    if (!key.isTime()) {
      return key == UsageKey.ACCOUNT && rollsUp
          ? "coalesce(ancestor, account)"
          : '"' + key.key() + '"';
    }
    if (key == UsageKey.DAY) {
      return "day";
    }
    return key == UsageKey.WEEK
        ? "day - (day + 10) % 7"
        : "day + 1 - dayofmonth(DATE '1970-01-01' + day)::INTEGER";
  }

  /**
   * Whole months from a rollup, if one will do.
   *
   * @param rest selects a part of the period from a table of attempts
   */
  private String withRollup(
      UsagePeriod period, List<UsageKey> keys, BiFunction<UsagePeriod, String, String> rest) {
    List<UsageKey> needed = new ArrayList<>(keys);
    if (scopes.stream().anyMatch(UsageScope::dependsOnUser)) {
      needed.add(UsageKey.USER);
    }
    Optional<Rollup> rollup = Rollup.having(needed).filter(_ -> fitsZone(period, keys));
    Optional<UsagePeriod> whole = rollup.flatMap(_ -> months.longestIn(period));
    List<String> selects = new ArrayList<>();
    whole.ifPresent(
        run ->
            selects.add("FROM " + rollup.orElseThrow().table() + " WHERE " + DaySums.daysOf(run)));
    long from = whole.map(UsagePeriod::from).orElse(period.until());
    long until = whole.map(UsagePeriod::until).orElse(period.until());
    if (period.from() < from) {
      selects.add("FROM " + rest.apply(period.part(period.from(), from), "attempts"));
    }
    if (until < period.until()) {
      selects.add("FROM " + rest.apply(period.part(until, period.until()), "attempts"));
    }
    if (anyRuns) {
      selects.add("FROM " + rest.apply(period, RUNNING));
    }
    return inScope(union(selects));
  }

  /** Stored sums cannot be cut at another zone's midnight. */
  private boolean fitsZone(UsagePeriod period, List<UsageKey> keys) {
    return !UsageKey.hasTime(keys) || period.zone().getRules().equals(storedZone.getRules());
  }

  private String all() {
    return anyRuns ? union(List.of("FROM attempts", "FROM " + RUNNING)) : "attempts";
  }

  private static String union(List<String> selects) {
    return "(" + String.join(" UNION ALL BY NAME ", selects) + ")";
  }

  private String inScope(String rows) {
    return "(SELECT * FROM %s WHERE %s)%s"
        .formatted(
            rows,
            scopes.stream()
                .map(scope -> "(" + scope.sql() + ")")
                .collect(Collectors.joining(" OR ")),
            rollsUp ? " LEFT JOIN roll_up USING (cluster, account)" : "");
  }

  /** Whole days from {@code days}, and a cut day at either end from {@code attempts}. */
  private List<String> endedByDay(UsagePeriod period) {
    LocalDate first = period.day(period.from());
    LocalDate last = period.day(period.until() - 1);
    List<String> selects = new ArrayList<>();
    Set<LocalDate> cut = new HashSet<>();
    for (LocalDate day : new TreeSet<>(List.of(first, last))) {
      long from = Math.max(period.from(), period.midnight(day));
      long until = Math.min(period.until(), period.midnight(day.plusDays(1)));
      if (from > period.midnight(day) || until < Math.min(now, period.midnight(day.plusDays(1)))) {
        selects.add(
            "SELECT *, %s AS day FROM %s"
                .formatted(day.toEpochDay(), DaySums.within(period.part(from, until), "attempts")));
        cut.add(day);
      }
    }
    selects.add(
        "SELECT * FROM days WHERE day BETWEEN %s AND %s"
            .formatted(
                first.toEpochDay() + (cut.contains(first) ? 1 : 0),
                last.toEpochDay() - (cut.contains(last) ? 1 : 0)));
    return selects;
  }

  private void stageRollUp(Map<String, Map<String, String>> rollUp) throws SQLException {
    IndexSchema.run(
        connection,
        "CREATE TEMP TABLE roll_up (cluster VARCHAR, account VARCHAR, ancestor VARCHAR)");
    try (DuckDBAppender out =
        ((DuckDBConnection) connection).createAppender("temp", "main", "roll_up")) {
      for (Map.Entry<String, Map<String, String>> cluster : rollUp.entrySet()) {
        for (Map.Entry<String, String> account : cluster.getValue().entrySet()) {
          out.beginRow()
              .append(cluster.getKey())
              .append(account.getKey())
              .append(account.getValue())
              .endRow();
        }
      }
    }
  }
}
