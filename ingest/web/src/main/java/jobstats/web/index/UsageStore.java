package jobstats.web.index;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageQuestion;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * Keeps the facts of ended jobs, and adds them up. Each change is one transaction, so a kill loses
 * all of it or none.
 *
 * @param zone whose days the sums are to be kept by
 */
record UsageStore(IndexFile file, ZoneId zone) implements AutoCloseable {
  private static final String COVERAGE = "coverage ";
  private static final int MOST_ROWS_OF_JOB = 10_000;

  /**
   * Slurm's rows of ten minutes, as they were when they were read.
   *
   * @param goodUntil when it is read again, even if it has not changed
   * @param lacking whether a source failed for one of its rows
   */
  record Batch(long digest, long goodUntil, boolean lacking) {
    static Batch settled(long digest) {
      return new Batch(digest, Long.MAX_VALUE, false);
    }
  }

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
        connection -> {
          ZoneId stored =
              zoneOfDays(connection)
                  .orElseThrow(
                      () -> new Failure("the usage index is being recovered. Try again shortly."));
          return reading.from(new IndexRows(connection, stored, scopes, question, running, now));
        });
  }

  /** The scope's newest rows of the job with this id, of which Slurm may have reused the number. */
  List<UsageFact> rowsOf(UsageScope scope, JobId id) {
    boolean bare = JobId.leaderOf(id.text()).equals(id.text());
    List<Object> parameters = new ArrayList<>(scope.parameters());
    parameters.add(bare ? Long.valueOf(id.text()) : id.text());
    return file.query(
        "SELECT * FROM attempts WHERE %s AND %s = ? ORDER BY start_time DESC, submit_time DESC LIMIT %s"
            .formatted(scope.sql(), bare ? "raw_id" : "job_id", MOST_ROWS_OF_JOB),
        parameters,
        IndexSchema::fact);
  }

  /** The scope's newest rows of the tasks or components that this id leads. */
  List<UsageFact> partsOf(UsageScope scope, JobId leader, int most) {
    List<Object> parameters = new ArrayList<>(scope.parameters());
    parameters.addAll(List.of(leader + "_", leader + "+"));
    return file.query(
        "SELECT * FROM attempts WHERE %s AND (starts_with(job_id, ?) OR starts_with(job_id, ?)) ORDER BY start_time DESC, raw_id DESC LIMIT %s"
            .formatted(scope.sql(), most),
        parameters,
        IndexSchema::fact);
  }

  void export(Path parquet) {
    List<String> caveats = new ArrayList<>();
    coverages()
        .forEach(
            (cluster, own) ->
                own.losses().forEach(loss -> caveats.add(loss.sentence(cluster, zone))));
    file.call(
        connection ->
            IndexSchema.run(
                connection,
                "COPY %s TO %s (FORMAT parquet, COMPRESSION zstd, KV_METADATA {caveats: %s})"
                    .formatted(
                        IndexSchema.FACTS,
                        IndexSchema.literal(parquet),
                        IndexSchema.literal(String.join("\n", caveats)))));
  }

  /**
   * Adds the attempts, or updates them with what they know. What Slurm has purged stays. Returns
   * the months in which something has changed.
   */
  Set<YearMonth> put(String cluster, List<IndexedAttempt> attempts, Map<Long, Batch> batches) {
    return file.transaction(
        connection -> {
          List<UsageFact> changed = attempts.isEmpty() ? List.of() : merge(connection, attempts);
          DaySums.addUp(connection, zone, cluster, changed);
          SummedMonths.outdate(connection, zone, changed);
          if (!batches.isEmpty()) {
            replaceBatches(connection, cluster, batches);
          }
          return changed.stream()
              .map(fact -> MonthFiles.monthOf(fact.end()))
              .collect(Collectors.toSet());
        });
  }

  /** What tells a fact from all others of its cluster. */
  static List<Long> identity(UsageFact fact) {
    return List.of(fact.rawId(), fact.submitted());
  }

  Map<Long, Batch> batches(String cluster, long first, long until) {
    return batches("batch >= ? AND batch < ?", List.of(cluster, first, until));
  }

  /** The last {@code most} of them before {@code until}. */
  NavigableMap<Long, Batch> lackingBatches(String cluster, long until, int most) {
    return batches(
        "lacking AND batch < ? ORDER BY batch DESC LIMIT ?", List.of(cluster, until, most));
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

  /** By cluster. */
  Map<String, IndexCoverage> coverages() {
    return file
        .query(
            "SELECT name, text FROM notes WHERE starts_with(name, ?)",
            List.of(COVERAGE),
            row -> Map.entry(row.getString(1), row.getString(2)))
        .stream()
        .collect(
            Collectors.toMap(
                note -> note.getKey().substring(COVERAGE.length()),
                note -> IndexCoverage.read(JsonReader.read(note.getValue(), note.getKey()))));
  }

  void keep(Map<String, IndexCoverage> coverages) {
    file.transaction(
        connection -> {
          for (Map.Entry<String, IndexCoverage> own : coverages.entrySet()) {
            note(connection, COVERAGE + own.getKey(), JsonWriter.compact(own.getValue().json()));
          }
          return true;
        });
  }

  /** Whether the sums by day are those of the attempts, in whichever time zone. */
  boolean hasDays() {
    return file.call(UsageStore::zoneOfDays).isPresent();
  }

  /** Adds the days up anew unless they are those of its zone. The old ones serve until then. */
  void keepZone() {
    if (file.call(UsageStore::zoneOfDays).equals(Optional.of(zone))) {
      return;
    }
    file.call(
        connection -> {
          IndexSchema.createDays(connection, "next_days");
          DaySums.addUpAll(connection, zone, "next_days");
          return true;
        });
    file.transaction(
        connection -> {
          IndexSchema.run(connection, "DELETE FROM summed_months");
          IndexSchema.run(connection, "DROP TABLE days");
          IndexSchema.run(connection, "ALTER TABLE next_days RENAME TO days");
          return note(connection, "zone", zone.getId());
        });
  }

  /** Adds one more month to the rollups, after {@link #keepZone}. Returns false if none is left. */
  boolean addUpMonth(long now) {
    return file.transaction(
        connection -> SummedMonths.read(connection, zone).addNext(connection, now));
  }

  /** For attempts that came from elsewhere: has the days added up, and Slurm's rows read, again. */
  static void forgetDerived(Connection connection) throws SQLException {
    IndexSchema.run(connection, "DELETE FROM notes WHERE name = 'zone'");
    IndexSchema.run(connection, "DELETE FROM batches");
  }

  /** Changes whenever the store may have lost what was written to it. */
  int generation() {
    return file.openings();
  }

  @Override
  public void close() {
    file.close();
  }

  private NavigableMap<Long, Batch> batches(String condition, List<?> parameters) {
    NavigableMap<Long, Batch> batches = new TreeMap<>();
    file.query(
            "SELECT batch, digest, good_until, lacking FROM batches WHERE cluster = ? AND "
                + condition,
            parameters,
            row ->
                Map.entry(
                    row.getLong(1), new Batch(row.getLong(2), row.getLong(3), row.getBoolean(4))))
        .forEach(batch -> batches.put(batch.getKey(), batch.getValue()));
    return batches;
  }

  private static Optional<ZoneId> zoneOfDays(Connection connection) throws SQLException {
    return IndexSchema.query(
            connection,
            "SELECT text FROM notes WHERE name = 'zone'",
            List.of(),
            row -> ZoneId.of(row.getString(1)))
        .stream()
        .findAny();
  }

  private static int note(Connection connection, String name, String text) throws SQLException {
    return IndexSchema.run(
        connection,
        "INSERT OR REPLACE INTO notes VALUES (%s, %s)"
            .formatted(IndexSchema.literal(name), IndexSchema.literal(text)));
  }

  /** Returns the facts that have changed, both as they were and as they are. */
  private static List<UsageFact> merge(Connection connection, List<IndexedAttempt> attempts)
      throws SQLException {
    IndexSchema.stageAttempts(connection, attempts);
    String same =
        " fresh f WHERE a.cluster = f.cluster AND a.raw_id = f.raw_id AND a.submit_time ="
            + " f.submit_time";
    Map<List<Long>, IndexedAttempt> stored = new HashMap<>();
    IndexSchema.query(
            connection, "SELECT a.* FROM attempts a," + same, List.of(), IndexSchema::attempt)
        .forEach(old -> stored.put(identity(old.fact()), old));
    List<UsageFact> changed = new ArrayList<>();
    List<IndexedAttempt> written = new ArrayList<>();
    for (IndexedAttempt attempt : attempts) {
      IndexedAttempt old = stored.get(identity(attempt.fact()));
      IndexedAttempt merged = old == null ? attempt : attempt.keeping(old);
      if (old == null || !merged.isSameAs(old)) {
        written.add(merged);
        changed.add(merged.fact());
        if (old != null) {
          changed.add(old.fact());
        }
      }
    }
    if (!stored.isEmpty()) {
      IndexSchema.stageAttempts(connection, written);
      IndexSchema.run(connection, "DELETE FROM attempts a USING" + same);
    }
    IndexSchema.run(connection, "INSERT INTO attempts BY NAME SELECT * FROM fresh");
    return changed;
  }

  private static void replaceBatches(
      Connection connection, String cluster, Map<Long, Batch> batches) throws SQLException {
    IndexSchema.run(
        connection,
        "DELETE FROM batches WHERE cluster = %s AND batch IN (SELECT unnest([%s]))"
            .formatted(
                IndexSchema.literal(cluster), IndexSchema.list(batches.keySet(), String::valueOf)));
    try (DuckDBAppender out = ((DuckDBConnection) connection).createAppender("batches")) {
      for (Map.Entry<Long, Batch> batch : batches.entrySet()) {
        out.beginRow().append(cluster).append(batch.getKey());
        out.append(batch.getValue().digest()).append(batch.getValue().goodUntil());
        out.append(batch.getValue().lacking()).endRow();
      }
    }
  }
}
