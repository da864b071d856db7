package jobstats.core.sql;

import java.sql.Connection;
import java.sql.SQLException;
import jobstats.core.config.StoreConfig;
import org.jspecify.annotations.Nullable;

/** One connection, opened when first needed and again after a fault. */
public final class SingleConnection implements Database {
  private static final int PING_SECONDS = 5;

  private final StoreConfig.Login login;
  private @Nullable Endpoint endpoint;
  private @Nullable Connection connection;

  public SingleConnection(StoreConfig.Login login) {
    this.login = login;
  }

  @Override
  public synchronized <T> T call(Work<T> work) {
    if (isStale()) {
      close();
    }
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

  /** The server drops a connection that was idle for long, and all of them when it restarts. */
  private boolean isStale() {
    try {
      return connection != null && !connection.isValid(PING_SECONDS);
    } catch (SQLException _) {
      return true;
    }
  }
}
