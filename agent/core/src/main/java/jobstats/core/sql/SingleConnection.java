package jobstats.core.sql;

import java.sql.Connection;
import java.sql.SQLException;
import jobstats.core.config.StoreConfig;
import org.jspecify.annotations.Nullable;

/** One connection, opened when first needed and again after a fault. */
public final class SingleConnection implements Database {
  private final StoreConfig.Login login;
  private @Nullable Endpoint endpoint;
  private @Nullable Connection connection;

  public SingleConnection(StoreConfig.Login login) {
    this.login = login;
  }

  @Override
  public synchronized <T> T call(Work<T> work) {
    Endpoint current = endpoint == null ? new Endpoint(login) : endpoint;
    endpoint = current;
    try {
      if (connection == null) {
        connection = current.connect();
      }
      return work.on(connection);
    } catch (SQLException e) {
      close();
      throw current.explain(e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException _) {
      // The server rolls back whatever a lost connection left open.
    }
    connection = null;
    endpoint = null;
  }
}
