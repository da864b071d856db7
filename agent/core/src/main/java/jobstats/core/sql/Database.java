package jobstats.core.sql;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Gatherers;
import jobstats.core.fault.Failure;

/** Lends a connection for one piece of work, and turns its faults into a {@link Failure}. */
public interface Database extends AutoCloseable {
  /** Work on a connection. */
  @FunctionalInterface
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  /** Makes a value of the row that a result stands on. */
  @FunctionalInterface
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  <T> T call(Work<T> work);

  @Override
  void close();

  /** Does all of {@code work} or none of it. */
  default <T> T transaction(Work<T> work) {
    return call(
        connection -> {
          connection.setAutoCommit(false);
          try {
            T result = work.on(connection);
            connection.commit();
            return result;
          } finally {
            if (!connection.isClosed()) {
              connection.rollback();
              connection.setAutoCommit(true);
            }
          }
        });
  }

  default <T> List<T> query(String sql, List<?> parameters, RowReader<T> reader) {
    return call(connection -> query(connection, sql, parameters, reader));
  }

  static <T> List<T> query(
      Connection connection, String sql, List<?> parameters, RowReader<T> reader)
      throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, parameters);
        ResultSet rows = statement.executeQuery()) {
      List<T> values = new ArrayList<>();
      while (rows.next()) {
        values.add(reader.read(rows));
      }
      return values;
    }
  }

  /** Runs a statement, and returns how many rows it matched. */
  static int update(Connection connection, String sql, List<?> parameters) throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, parameters)) {
      return statement.executeUpdate();
    }
  }

  /** Inserts {@code rows}, each in the form of {@code tuple}, some hundreds to a statement. */
  static void insert(
      Connection connection, String table, String tuple, List<List<?>> rows, String tail)
      throws SQLException {
    for (List<List<?>> some : rows.stream().gather(Gatherers.windowFixed(200)).toList()) {
      String tuples = String.join(",", Collections.nCopies(some.size(), tuple));
      update(
          connection,
          "INSERT INTO " + table + " VALUES " + tuples + tail,
          some.stream().flatMap(List::stream).toList());
    }
  }

  /** {@code count} placeholders, in brackets. */
  static String placeholders(int count) {
    return "(" + String.join(",", Collections.nCopies(count, "?")) + ")";
  }

  /** A parameter for an unsigned 64-bit column. */
  static BigDecimal unsigned(long bits) {
    return bits >= 0 ? BigDecimal.valueOf(bits) : new BigDecimal(Long.toUnsignedString(bits));
  }

  static PreparedStatement prepare(Connection connection, String sql, List<?> parameters)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.size(); i++) {
      switch (parameters.get(i)) {
        case Long number -> statement.setLong(i + 1, number);
        case Integer number -> statement.setInt(i + 1, number);
        case BigDecimal number -> statement.setBigDecimal(i + 1, number);
        case OptionalDouble number when number.isPresent() ->
            statement.setDouble(i + 1, number.getAsDouble());
        case OptionalDouble _ -> statement.setNull(i + 1, Types.DOUBLE);
        case Object text -> statement.setString(i + 1, text.toString());
      }
    }
    return statement;
  }
}
