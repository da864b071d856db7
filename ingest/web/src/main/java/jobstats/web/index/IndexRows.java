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
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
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

  private final Connection connection;
  private final ZoneId storedZone;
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
    boolean byTime = UsageKey.hasTime(keys);
    UnaryOperator<String> cut =
        table -> byTime ? DaySums.parts(period, table) : DaySums.within(period, table);
    // The sums by day have no names, and cannot be cut at another zone's midnight.
    if (keys.contains(UsageKey.NAME)
        || keys.contains(UsageKey.WORKLOAD)
        || (byTime && !period.zone().getRules().equals(storedZone.getRules()))) {
      return inScope(cut.apply(all()));
    }
    List<String> selects = endedByDay(new UsagePeriod(period.from(), period.until(), storedZone));
    if (anyRuns) {
      selects.add("SELECT * FROM " + cut.apply("fresh"));
    }
    return inScope("(" + String.join(" UNION ALL BY NAME ", selects) + ")");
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

  /**
   * Selects the attempts that started in the period, with that {@code day} and what they {@code
   * waited}.
   */
  String starts(UsagePeriod period) {
    return inScope(
        "(SELECT *, (%s)::INTEGER AS day, (start_time - eligible_time)::INTEGER AS waited FROM %s WHERE eligible_time > 0 AND start_time >= %s AND start_time < %s)"
            .formatted(
                new DaySql(period).dayOf("start_time"), all(), period.from(), period.until()));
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

  private String all() {
    return anyRuns ? "(SELECT * FROM attempts UNION ALL BY NAME SELECT * FROM fresh)" : "attempts";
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
