package jobstats.web.index;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.sql.Database;
import jobstats.web.state.StateDirectory;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The index's file. It is set aside if it is damaged. After a fault, every call fails until {@link
 * #open}, so that nothing is written to a file that has not been recovered.
 */
final class IndexFile implements Database {
  /** DuckDB's errors have no codes, so their words must tell. */
  private static final Pattern DAMAGE =
      Pattern.compile(
          "(?i)corrupt|checksum|not a valid DuckDB|serializ|replaying WAL|not read (all|enough)"
              + " bytes");

  private static final String ASIDE = ".damaged-";

  private final Path file;
  private final Log log;
  private @Nullable DuckDBConnection root;
  private volatile int openings;

  IndexFile(Path file, Log log) {
    this.file = file;
    this.log = log;
  }

  /** Changes whenever the file may have another content than was written to it. */
  int openings() {
    return openings;
  }

  static Failure ofLaterRelease(Path path) {
    return new Failure(
        path + " is from a later release, and is left as it is. Upgrade, or move it away.");
  }

  Path sibling(String name) {
    return file.resolveSibling(name);
  }

  /** Whether a damaged file has been set aside, and is still there. */
  boolean wasEverDamaged() {
    return new StateDirectory(sibling("."))
        .names().stream().anyMatch(name -> name.startsWith(file.getFileName() + ASIDE));
  }

  /** Opens the file unless it is open, and migrates it. A damaged one gives way to a new one. */
  synchronized void open() {
    for (int tries = 1; root == null; tries++) {
      try {
        root = openMigrated();
      } catch (SQLException e) {
        if (tries > 1 || !isDamage(e)) {
          throw failure(e);
        }
        setAside(e);
      } catch (LinkageError e) {
        throw new Failure("cannot load DuckDB, which the usage index needs: " + e, e);
      }
    }
  }

  @Override
  public <T> List<T> query(String sql, List<?> parameters, RowReader<T> reader) {
    return call(connection -> IndexSchema.query(connection, sql, parameters, reader));
  }

  @Override
  public <T> T call(Work<T> work) {
    int opening = openings;
    try (Connection connection = connect()) {
      opening = openings;
      return work.on(connection);
    } catch (SQLException e) {
      recover(e, opening);
      throw failure(e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (root != null) {
        root.close();
      }
    } catch (SQLException e) {
      log.warn("cannot close the usage index: " + e.getMessage());
    }
    root = null;
    openings++;
  }

  private synchronized Connection connect() throws SQLException {
    if (root == null) {
      throw new Failure("the usage index is being opened anew. Try again shortly.");
    }
    return root.duplicate();
  }

  private DuckDBConnection openMigrated() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("memory_limit", "512MB");
    settings.setProperty("threads", "" + Math.min(4, Runtime.getRuntime().availableProcessors()));
    // Each checkpoint compresses the newest rows again, which took half the time of writing them.
    settings.setProperty("checkpoint_threshold", "96MB");
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("jdbc_instance_cache", "false");
    DuckDBConnection opened =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + file, settings);
    try {
      if (!Migrations.apply(opened)) {
        throw ofLaterRelease(file);
      }
      return opened;
    } catch (SQLException | Failure e) {
      opened.close();
      throw e;
    }
  }

  /** After a fatal fault, such as a full disk, DuckDB works again only once it is opened anew. */
  private synchronized void recover(SQLException fault, int opening) {
    String message = String.valueOf(fault.getMessage());
    if (opening == openings
        && (isDamage(fault) || message.contains("FATAL") || message.contains("invalidated"))) {
      close();
      if (isDamage(fault)) {
        setAside(fault);
      }
    }
  }

  private static boolean isDamage(SQLException fault) {
    return DAMAGE.matcher(String.valueOf(fault.getMessage())).find();
  }

  private static Failure failure(SQLException fault) {
    return new Failure("the usage index failed: " + reason(fault), fault);
  }

  private static String reason(SQLException fault) {
    return Printable.excerpt(String.valueOf(fault.getMessage()), 300);
  }

  private void setAside(SQLException fault) {
    Path aside =
        Path.of(file + ASIDE + Long.toHexString(ThreadLocalRandom.current().nextInt(1 << 30)));
    try {
      for (String ending : List.of(".wal", "")) {
        if (Files.exists(Path.of(file + ending))) {
          Files.move(Path.of(file + ending), Path.of(aside + ending));
        }
      }
    } catch (IOException e) {
      throw Failure.of("cannot set the damaged " + file + " aside", e);
    }
    log.warn("the usage index is damaged, and is now " + aside + ": " + reason(fault));
  }
}
