package jobstats.web.fault;

import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.sql.Database;

/** Logs why a database failed, and throws only what a user may be told. */
public record DiscreetDatabase(Database database, String name, Log log) implements Database {
  @Override
  public <T> T call(Work<T> work) {
    AtomicBoolean connected = new AtomicBoolean();
    try {
      return database.call(
          connection -> {
            connected.set(true);
            return work.on(connection);
          });
    } catch (Failure e) {
      if (connected.get() && !(e.getCause() instanceof SQLException)) {
        throw e;
      }
      log.warn(Failure.reason(e));
      throw new Outage(
          name + " cannot be read just now.", Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
