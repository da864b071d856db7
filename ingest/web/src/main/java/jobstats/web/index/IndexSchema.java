package jobstats.web.index;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.sql.Database;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageFact;
import jobstats.web.index.IndexedAttempt.SummarySource;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * The index's tables. {@code attempts} has a row for each fact. {@code days} has their sums by day
 * since 1970, and can be made again from it, as can each {@link Rollup}. {@code batches} says which
 * of Slurm's rows were read.
 */
final class IndexSchema {
  /** Far more than any statement needs at ten million jobs. */
  private static final int DEADLINE_SECONDS = 600;

  private static final String TEXT = "VARCHAR DEFAULT ''";
  private static final String WHOLE = "BIGINT DEFAULT 0";

  private interface Appending {
    void append(DuckDBAppender row, UsageFact fact) throws SQLException;
  }

  private record FactColumn(String name, String type, Appending value) {
    String definition() {
      return '"' + name + "\" " + type;
    }
  }

  private static final List<FactColumn> GROUP_COLUMNS =
      List.of(
          whole("uid", UsageFact::uid),
          text("user", fact -> fact.groups().user()),
          text("account", fact -> fact.groups().account()),
          text("partition", fact -> fact.groups().partition()),
          text("qos", fact -> fact.groups().qos()),
          text("gpu_model", fact -> fact.groups().gpuModel()));

  private static final List<FactColumn> SUM_COLUMNS =
      Summand.OF_PERIODS.stream()
          .map(summand -> real(summand.key(), fact -> fact.sums().get(summand)))
          .toList();

  private static final List<FactColumn> DAY_COLUMNS =
      Stream.of(GROUP_COLUMNS, SUM_COLUMNS).flatMap(List::stream).toList();

  private static final List<FactColumn> ATTEMPT_COLUMNS =
      Stream.of(
              List.of(
                  whole("raw_id", UsageFact::rawId),
                  whole("submit_time", UsageFact::submitted),
                  text("job_id", UsageFact::label),
                  text("name", UsageFact::name)),
              GROUP_COLUMNS,
              List.of(
                  whole("start_time", UsageFact::start),
                  whole("end_time", UsageFact::end),
                  text("waste", fact -> fact.waste().key())),
              SUM_COLUMNS,
              List.of(
                  whole("eligible_time", fact -> fact.queued().eligible()),
                  real("queued_cores", fact -> fact.queued().cores()),
                  real("queued_cards", fact -> fact.queued().cards()),
                  whole("time_limit", fact -> fact.queued().timeLimit()),
                  text("workload", UsageFact::workload)))
          .flatMap(List::stream)
          .toList();

  /**
   * What a row was worked out from. A row of format 1 is taken to have known its node, so that it
   * keeps its estimates if that node has left since.
   */
  private static final List<String> SOURCE_COLUMNS =
      List.of("\"summary_source\" VARCHAR DEFAULT 'NONE'", "\"node_known\" BIGINT DEFAULT 1");

  /** Selects {@code attempts} without those columns. */
  static final String FACTS = "(SELECT * EXCLUDE (summary_source, node_known) FROM attempts)";

  private static final List<String> ATTEMPTS =
      definitions(List.of("\"cluster\" VARCHAR"), ATTEMPT_COLUMNS, SOURCE_COLUMNS);

  private static final List<String> DAYS =
      definitions(List.of("\"cluster\" VARCHAR", "\"day\" INTEGER"), DAY_COLUMNS, List.of());

  /** {@code waits} has the wait of each job that started, as in {@code 12,0,3600}. */
  private static final List<String> ROLLUP =
      definitions(
          DAYS,
          List.of(),
          List.of("\"name\" VARCHAR", "\"workload\" VARCHAR", "\"waits\" VARCHAR"));

  private IndexSchema() {}

  /** Adds the tables and columns that the file lacks. */
  static void complete(Connection connection) throws SQLException {
    run(
        connection,
        "CREATE TABLE IF NOT EXISTS batches (cluster VARCHAR, batch BIGINT, digest BIGINT,"
            + " good_until BIGINT, lacking BOOLEAN)");
    complete(connection, "attempts", ATTEMPTS);
    complete(connection, "days", DAYS);
    for (Rollup rollup : Rollup.values()) {
      complete(connection, rollup.table(), ROLLUP);
    }
  }

  /** Every job that Slurm still has is read again for a new column. The others keep its default. */
  private static void complete(Connection connection, String table, List<String> definitions)
      throws SQLException {
    run(connection, "CREATE TABLE IF NOT EXISTS " + table + tuple(definitions));
    List<String> present =
        query(
            connection,
            "SELECT name FROM pragma_table_info('" + table + "')",
            List.of(),
            row -> '"' + row.getString(1) + '"');
    for (String definition : definitions) {
      if (present.stream().noneMatch(definition::startsWith)) {
        run(connection, "DELETE FROM batches");
        run(connection, "ALTER TABLE " + table + " ADD COLUMN " + definition);
      }
    }
  }

  /** Makes {@code table} anew, empty and with the columns of {@code days}. */
  static void createDays(Connection connection, String table) throws SQLException {
    run(connection, "CREATE OR REPLACE TABLE " + table + tuple(DAYS));
  }

  /** Puts the facts into a temporary table {@code fresh}, with the columns of {@code attempts}. */
  static void stage(Connection connection, List<UsageFact> facts) throws SQLException {
    stageAttempts(
        connection,
        facts.stream().map(fact -> new IndexedAttempt(fact, SummarySource.NONE, false)).toList());
  }

  static void stageAttempts(Connection connection, List<IndexedAttempt> attempts)
      throws SQLException {
    run(connection, "CREATE OR REPLACE TEMP TABLE fresh" + tuple(ATTEMPTS));
    try (DuckDBAppender out =
        ((DuckDBConnection) connection).createAppender("temp", "main", "fresh")) {
      for (IndexedAttempt attempt : attempts) {
        out.beginRow().append(attempt.fact().groups().cluster());
        for (FactColumn column : ATTEMPT_COLUMNS) {
          column.value().append(out, attempt.fact());
        }
        out.append(attempt.summary().name()).append(attempt.nodeKnown() ? 1L : 0L).endRow();
      }
    }
  }

  static IndexedAttempt attempt(ResultSet row) throws SQLException {
    return new IndexedAttempt(
        fact(row),
        SummarySource.valueOf(row.getString("summary_source")),
        row.getLong("node_known") == 1);
  }

  /** Reads a row of {@code attempts}. */
  static UsageFact fact(ResultSet row) throws SQLException {
    double[] sums = new double[Summand.OF_PERIODS.size()];
    for (Summand summand : Summand.OF_PERIODS) {
      sums[summand.index()] = row.getDouble(summand.key());
    }
    return new UsageFact(
        row.getLong("raw_id"),
        row.getLong("submit_time"),
        row.getString("job_id"),
        row.getString("name"),
        row.getString("workload"),
        row.getLong("uid"),
        new Membership(
            row.getString("cluster"),
            row.getString("user"),
            row.getString("account"),
            row.getString("partition"),
            row.getString("qos"),
            row.getString("gpu_model")),
        row.getLong("start_time"),
        row.getLong("end_time"),
        Waste.named(row.getString("waste")),
        Totals.ofPeriod(summand -> sums[summand.index()]),
        new QueueWait(
            row.getLong("eligible_time"),
            row.getDouble("queued_cores"),
            row.getDouble("queued_cards"),
            row.getLong("time_limit")));
  }

  /** The columns besides the cluster by which {@code days} keeps its sums. */
  static String groupColumns() {
    return list(GROUP_COLUMNS, column -> '"' + column.name() + '"');
  }

  static <T> String list(Collection<T> items, Function<T, String> sql) {
    return items.stream().map(sql).collect(Collectors.joining(", "));
  }

  static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  /** Returns how many rows it changed. */
  static int run(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setQueryTimeout(DEADLINE_SECONDS);
      return statement.executeUpdate();
    }
  }

  static <T> List<T> query(
      Connection connection, String sql, List<?> parameters, Database.RowReader<T> reader)
      throws SQLException {
    try (PreparedStatement statement = Database.prepare(connection, sql, parameters)) {
      statement.setQueryTimeout(DEADLINE_SECONDS);
      List<T> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(reader.read(rows));
        }
      }
      return values;
    }
  }

  private static List<String> definitions(
      List<String> before, List<FactColumn> columns, List<String> after) {
    return Stream.of(before, columns.stream().map(FactColumn::definition).toList(), after)
        .flatMap(List::stream)
        .toList();
  }

  private static String tuple(List<String> definitions) {
    return " (" + String.join(", ", definitions) + ")";
  }

  private static FactColumn text(String name, Function<UsageFact, String> value) {
    return new FactColumn(name, TEXT, (row, fact) -> row.append(value.apply(fact)));
  }

  private static FactColumn whole(String name, ToLongFunction<UsageFact> value) {
    return new FactColumn(name, WHOLE, (row, fact) -> row.append(value.applyAsLong(fact)));
  }

  private static FactColumn real(String name, ToDoubleFunction<UsageFact> value) {
    return new FactColumn(
        name, "DOUBLE DEFAULT 0", (row, fact) -> row.append(value.applyAsDouble(fact)));
  }
}
