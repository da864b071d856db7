package jobstats.web.index;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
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
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * The index's tables. {@code attempts} has a row for each fact. {@code days} has their sums by day
 * since 1970, and can be made again from it. {@code batches} says which of Slurm's rows were read.
 */
final class IndexSchema {
  /** Rises with a change that {@link #migrate} cannot make by adding columns. */
  private static final int FORMAT = 1;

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
                  real("queued_cards", fact -> fact.queued().cards())))
          .flatMap(List::stream)
          .toList();

  private IndexSchema() {}

  /**
   * Brings a new file, or one of an earlier release, up to date. Returns false for a later one's.
   */
  static boolean migrate(Connection connection) throws SQLException {
    run(connection, "CREATE TABLE IF NOT EXISTS notes (name VARCHAR PRIMARY KEY, text VARCHAR)");
    run(connection, "INSERT OR IGNORE INTO notes VALUES ('format', " + FORMAT + ")");
    if (!texts(connection, "SELECT text FROM notes WHERE name = 'format'")
        .equals(List.of("" + FORMAT))) {
      return false;
    }
    run(
        connection,
        "CREATE TABLE IF NOT EXISTS batches (cluster VARCHAR, batch BIGINT, digest BIGINT,"
            + " good_until BIGINT)");
    migrate(connection, "attempts", "cluster VARCHAR", ATTEMPT_COLUMNS);
    migrate(connection, "days", "cluster VARCHAR, day INTEGER", DAY_COLUMNS);
    return true;
  }

  /** Every job that Slurm still has is read again for a new column. The others keep its default. */
  private static void migrate(
      Connection connection, String table, String keys, List<FactColumn> columns)
      throws SQLException {
    run(connection, "CREATE TABLE IF NOT EXISTS " + table + definitions(keys, columns));
    List<String> present = texts(connection, "SELECT name FROM pragma_table_info('" + table + "')");
    for (FactColumn column : columns) {
      if (!present.contains(column.name())) {
        run(connection, "DELETE FROM batches");
        run(connection, "ALTER TABLE " + table + " ADD COLUMN " + column.definition());
      }
    }
  }

  /** Puts the facts into a temporary table {@code fresh}, with the columns of {@code attempts}. */
  static void stage(Connection connection, List<UsageFact> facts) throws SQLException {
    run(connection, "CREATE TEMP TABLE fresh" + definitions("cluster VARCHAR", ATTEMPT_COLUMNS));
    try (DuckDBAppender out =
        ((DuckDBConnection) connection).createAppender("temp", "main", "fresh")) {
      for (UsageFact fact : facts) {
        out.beginRow().append(fact.groups().cluster());
        for (FactColumn column : ATTEMPT_COLUMNS) {
          column.value().append(out, fact);
        }
        out.endRow();
      }
    }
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
            row.getDouble("queued_cards")));
  }

  /** The columns besides the cluster by which {@code days} keeps its sums. */
  static String groupColumns() {
    return list(GROUP_COLUMNS, column -> '"' + column.name() + '"');
  }

  static <T> String list(Collection<T> items, Function<T, String> sql) {
    return items.stream().map(sql).collect(Collectors.joining(", "));
  }

  static int run(Connection connection, String sql) throws SQLException {
    return Database.update(connection, sql, List.of());
  }

  private static List<String> texts(Connection connection, String sql) throws SQLException {
    return Database.query(connection, sql, List.of(), row -> row.getString(1));
  }

  private static String definitions(String keys, List<FactColumn> columns) {
    return " (" + keys + ", " + list(columns, FactColumn::definition) + ")";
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
