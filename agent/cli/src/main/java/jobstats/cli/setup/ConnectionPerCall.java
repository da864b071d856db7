package jobstats.cli.setup;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import jobstats.core.sql.Database;
import jobstats.core.sql.Endpoint;

/** A database that holds no connection between calls, so that a plan can keep it. */
record ConnectionPerCall(Supplier<Endpoint> source) implements Database {
  @Override
  public <T> T call(Work<T> work) {
    Endpoint endpoint = source.get();
    try (Connection connection = endpoint.connect()) {
      return work.on(connection);
    } catch (SQLException e) {
      throw endpoint.explain(e);
    }
  }

  @Override
  public void close() {
    // Each call has closed its own.
  }
}
