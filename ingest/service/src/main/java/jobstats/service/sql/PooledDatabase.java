package jobstats.service.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import jobstats.core.config.StoreConfig;
import jobstats.core.sql.Database;
import jobstats.core.sql.Endpoint;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Driver;

/** A pool of connections, opened when first needed. It outlives a restart of the server. */
public final class PooledDatabase implements Database {
  private static final Duration WAIT = Duration.ofSeconds(10);

  private record Pool(Endpoint endpoint, HikariDataSource connections) {}

  private final StoreConfig.Login login;
  private final int size;
  private @Nullable Pool pool;

  /** A pool of at most {@code size} connections. */
  public PooledDatabase(StoreConfig.Login login, int size) {
    this.login = login;
    this.size = size;
  }

  @Override
  public <T> T call(Work<T> work) {
    Pool open = open();
    try (Connection connection = open.connections().getConnection()) {
      return work.on(connection);
    } catch (SQLException e) {
      throw open.endpoint().explain(e);
    }
  }

  /** Closes every connection. The next call reads the option file anew. */
  @Override
  public synchronized void close() {
    if (pool != null) {
      pool.connections().close();
      pool = null;
    }
  }

  private synchronized Pool open() {
    if (pool == null) {
      Endpoint endpoint = new Endpoint(login);
      HikariConfig config = new HikariConfig();
      config.setPoolName(login.name());
      config.setDriverClassName(Driver.class.getName());
      config.setJdbcUrl(endpoint.url());

      config.setMaximumPoolSize(size);
      config.setMinimumIdle(0);
      config.setConnectionTimeout(WAIT.toMillis());
      try {
        config.setDataSourceProperties(endpoint.properties());
        pool = new Pool(endpoint, new HikariDataSource(config));
      } catch (SQLException e) {
        throw endpoint.explain(e);
      } catch (HikariPool.PoolInitializationException e) {
        throw e.getCause() instanceof SQLException cause ? endpoint.explain(cause) : e;
      }
    }
    return pool;
  }
}
