package jobstats.web.index;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import jobstats.core.sql.Database;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageQuestion;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * Keeps the facts of ended jobs, and adds them up. Each change is one transaction, so a kill loses
 * all of it or none.
 *
 * @param zone whose days the sums are kept by
 */
record UsageStore(IndexFile file, ZoneId zone) implements AutoCloseable {
  /**
   * Slurm's rows of ten minutes, as they were when they were read.
   *
   * @param goodUntil when it is read again, even if it has not changed
   */
  record Batch(long digest, long goodUntil) {}

  interface Reading<T> {
    T from(IndexRows rows) throws SQLException;
  }

  /** Reads the scopes' rows as they are at one moment. No job has ended after {@code now}. */
  <T> T read(
      List<UsageScope> scopes,
      UsageQuestion question,
      List<UsageFact> running,
      long now,
      Reading<T> reading) {
    return file.transaction(
        connection ->
            reading.from(new IndexRows(connection, zone, scopes, question, running, now)));
  }

  void export(Path parquet) {
    String target = parquet.toString().replace("'", "''");
    file.call(
        connection ->
            IndexSchema.run(
                connection,
                "COPY attempts TO '" + target + "' (FORMAT parquet, COMPRESSION zstd)"));
  }

  /** Adds the facts, or replaces them. What Slurm has purged stays. */
  void put(String cluster, List<UsageFact> facts, Map<Long, Batch> batches) {
    file.transaction(
        connection -> {
          if (!facts.isEmpty()) {
            addUp(connection, replaceAttempts(connection, facts));
          }
          if (!batches.isEmpty()) {
            replaceBatches(connection, cluster, batches);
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
          Set<Long> days = new TreeSet<>();
          Database.query(
                  connection, "SELECT DISTINCT day FROM days", List.of(), row -> row.getLong(1))
              .forEach(day -> days.addAll(List.of(day - 1, day, day + 1)));
          addUp(connection, days);
          return note(connection, "zone", zone.getId());
        });
  }

  /** Changes whenever the store may have lost what was written to it. */
  int generation() {
    return file.openings();
  }

  @Override
  public void close() {
    file.close();
  }

  private static int note(Connection connection, String name, Object text) throws SQLException {
    return Database.update(
        connection, "INSERT OR REPLACE INTO notes VALUES (?, ?)", List.of(name, text.toString()));
  }

  /** Returns the days whose sums have changed. */
  private Set<Long> replaceAttempts(Connection connection, List<UsageFact> facts)
      throws SQLException {
    IndexSchema.stage(connection, facts);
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
      IndexSchema.run(connection, "DELETE FROM attempts a USING" + same);
    }
    IndexSchema.run(connection, "INSERT INTO attempts BY NAME SELECT * FROM fresh");
    Set<Long> days = new TreeSet<>();
    old.forEach(times -> addDays(days, times[0], times[1]));
    facts.forEach(fact -> addDays(days, fact.start(), fact.end()));
    return days;
  }

  private static void replaceBatches(
      Connection connection, String cluster, Map<Long, Batch> batches) throws SQLException {
    String numbers = IndexSchema.list(batches.keySet(), String::valueOf);
    Database.update(
        connection,
        "DELETE FROM batches WHERE cluster = ? AND batch IN (" + numbers + ")",
        List.of(cluster));
    try (DuckDBAppender out = ((DuckDBConnection) connection).createAppender("batches")) {
      for (Map.Entry<Long, Batch> batch : batches.entrySet()) {
        out.beginRow().append(cluster).append(batch.getKey());
        out.append(batch.getValue().digest()).append(batch.getValue().goodUntil()).endRow();
      }
    }
  }

  private void addDays(Set<Long> days, long start, long end) {
    for (long day = day(start), last = day(end); day <= last; day++) {
      days.add(day);
    }
  }

  private void addUp(Connection connection, Set<Long> days) throws SQLException {
    for (List<Long> some : days.stream().collect(Collectors.groupingBy(day -> day / 32)).values()) {
      DaySums.addUp(connection, zone, new TreeSet<>(some));
    }
  }

  private long day(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), zone).toEpochDay();
  }
}
