package jobstats.web.index;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import jobstats.core.sql.Database;
import jobstats.insight.totals.Summand;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.UsageFact;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Changes the index. Each change is one transaction, so a kill leaves it as it was or will be. */
record IndexWriter(IndexFile file, ZoneId zone) {
  /**
   * What a batch of rows was when it was read.
   *
   * @param goodUntil when it is read again, even if it has not changed
   */
  record Batch(long digest, long goodUntil) {}

  /** Adds the facts, or replaces them. What Slurm has purged stays. */
  void put(String cluster, List<UsageFact> facts, Map<Long, Batch> batches) {
    file.transaction(
        connection -> {
          if (!facts.isEmpty()) {
            NavigableSet<Long> days = new TreeSet<>();
            replace(connection, cluster, facts).forEach(time -> addDays(days, time[0], time[1]));
            facts.forEach(fact -> addDays(days, fact.start(), fact.end()));
            addUp(connection, days);
          }
          if (!batches.isEmpty()) {
            String numbers =
                batches.keySet().stream().map(String::valueOf).collect(Collectors.joining(","));
            Database.update(
                connection,
                "DELETE FROM batches WHERE cluster = ? AND batch IN (" + numbers + ")",
                List.of(cluster));
            try (DuckDBAppender out = ((DuckDBConnection) connection).createAppender("batches")) {
              for (Map.Entry<Long, Batch> batch : batches.entrySet()) {
                out.beginRow()
                    .append(cluster)
                    .append(batch.getKey())
                    .append(batch.getValue().digest())
                    .append(batch.getValue().goodUntil())
                    .endRow();
              }
            }
          }
          return true;
        });
  }

  Map<Long, Batch> batches(String cluster, long first, long until) {
    return file
        .query(
            "SELECT batch, digest, good_until FROM batches WHERE cluster = ? AND batch >= ? AND"
                + " batch < ?",
            List.of(cluster, first, until),
            row -> Map.entry(row.getLong(1), new Batch(row.getLong(2), row.getLong(3))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The names that it has for users, of whom some may since have left. */
  Map<Long, String> names() {
    return file
        .query(
            "SELECT uid, arg_max(\"user\", day) FROM days WHERE \"user\" <> uid::VARCHAR GROUP BY"
                + " uid",
            List.of(),
            row -> Map.entry(row.getLong(1), row.getString(2)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  Optional<String> note(String name) {
    return file
        .query("SELECT text FROM notes WHERE name = ?", List.of(name), row -> row.getString(1))
        .stream()
        .findAny();
  }

  void note(String name, Object text) {
    file.call(connection -> note(connection, name, text));
  }

  /** Adds the days up anew if they were those of another time zone. */
  void keepZone() {
    if (note("zone").equals(Optional.of(zone.getId()))) {
      return;
    }
    file.transaction(
        connection -> {
          NavigableSet<Long> days = new TreeSet<>();
          Database.query(
                  connection, "SELECT DISTINCT day FROM days", List.of(), row -> row.getLong(1))
              .forEach(day -> days.addAll(List.of(day - 1, day, day + 1)));
          addUp(connection, days);
          return note(connection, "zone", zone.getId());
        });
  }

  private static int note(Connection connection, String name, Object text) throws SQLException {
    return Database.update(
        connection, "INSERT OR REPLACE INTO notes VALUES (?, ?)", List.of(name, text.toString()));
  }

  /** Returns the start and the end of each row that it has replaced. */
  private static List<long[]> replace(Connection connection, String cluster, List<UsageFact> facts)
      throws SQLException {
    Database.update(connection, "CREATE TEMP TABLE fresh " + IndexSql.ATTEMPT_TYPES, List.of());
    try (DuckDBAppender out =
        ((DuckDBConnection) connection).createAppender("temp", "main", "fresh")) {
      for (UsageFact fact : facts) {
        Membership groups = fact.groups();
        out.beginRow()
            .append(cluster)
            .append(fact.rawId())
            .append(fact.submitted())
            .append(fact.label())
            .append(fact.name())
            .append(fact.uid())
            .append(groups.user())
            .append(groups.account())
            .append(groups.partition())
            .append(groups.qos())
            .append(groups.gpuModel())
            .append(fact.start())
            .append(fact.end())
            .append(fact.waste().key());
        for (Summand summand : Summand.OF_PERIODS) {
          out.append(fact.sums().get(summand));
        }
        out.endRow();
      }
    }
    String same =
        " fresh f WHERE a.cluster = f.cluster AND a.raw_id = f.raw_id AND a.submit_time ="
            + " f.submit_time";
    List<long[]> old =
        Database.query(
            connection,
            "SELECT a.start_time, a.end_time FROM attempts a," + same,
            List.of(),
            row -> new long[] {row.getLong(1), row.getLong(2)});
    if (!old.isEmpty()) {
      Database.update(connection, "DELETE FROM attempts a USING" + same, List.of());
    }
    Database.update(connection, "INSERT INTO attempts SELECT * FROM fresh", List.of());
    return old;
  }

  private void addDays(Set<Long> days, long start, long end) {
    for (long day = day(start), last = day(end); day <= last; day++) {
      days.add(day);
    }
  }

  private void addUp(Connection connection, NavigableSet<Long> days) throws SQLException {
    if (!days.isEmpty()) {
      Database.update(
          connection,
          days.stream()
              .map(String::valueOf)
              .collect(Collectors.joining(",", "DELETE FROM days WHERE day IN (", ")")),
          List.of());
    }
    for (long day : days) {
      Database.update(
          connection,
          "INSERT INTO days " + IndexSql.day(day, midnight(day), midnight(day + 1)),
          List.of());
    }
  }

  private long day(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), zone).toEpochDay();
  }

  private long midnight(long day) {
    return LocalDate.ofEpochDay(day).atStartOfDay(zone).toEpochSecond();
  }
}
