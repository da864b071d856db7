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
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** The index's file. It is opened when it is first needed, and set aside if it is damaged. */
final class IndexFile implements Database {
  /** DuckDB's errors have no codes, so their words must tell. */
  private static final Pattern DAMAGE =
      Pattern.compile(
          "(?i)corrupt|checksum|not a valid DuckDB|serializ|replaying WAL|not read (all|enough)"
              + " bytes");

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

  @Override
  public <T> T call(Work<T> work) {
    int opening = openings;
    try (Connection connection = connect()) {
      opening = openings;
      return work.on(connection);
    } catch (SQLException e) {
      recover(e, opening);
      throw new Failure(
          "the usage index failed: " + Printable.excerpt(String.valueOf(e.getMessage()), 300), e);
    } catch (LinkageError e) {
      throw new Failure(
          "cannot load DuckDB, which the usage index needs: "
              + e
              + ". It is unpacked into /tmp, which must allow programs.",
          e);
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
      Properties settings = new Properties();
      settings.setProperty("memory_limit", "512MB");
      settings.setProperty("threads", "" + Math.min(4, Runtime.getRuntime().availableProcessors()));
      settings.setProperty("autoinstall_known_extensions", "false");
      settings.setProperty("autoload_known_extensions", "false");
      settings.setProperty("jdbc_instance_cache", "false");
      DuckDBConnection opened =
          (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + file, settings);
      try {
        if (!IndexSchema.migrate(opened)) {
          throw new Failure(
              file + " is from a later release, and is left as it is. Upgrade, or move it away.");
        }
      } catch (SQLException | Failure e) {
        opened.close();
        throw e;
      }
      root = opened;
    }
    return root.duplicate();
  }

  /** After a fatal fault, such as a full disk, DuckDB works again only once it is opened anew. */
  private synchronized void recover(SQLException fault, int opening) {
    String message = String.valueOf(fault.getMessage());
    boolean damaged = DAMAGE.matcher(message).find();
    if (opening != openings
        || !(damaged || message.contains("FATAL") || message.contains("invalidated"))) {
      return;
    }
    close();
    if (damaged) {
      Path aside =
          Path.of(
              file + ".damaged-" + Long.toHexString(ThreadLocalRandom.current().nextInt(1 << 30)));
      try {
        for (String ending : List.of(".wal", "")) {
          if (Files.exists(Path.of(file + ending))) {
            Files.move(Path.of(file + ending), Path.of(aside + ending));
          }
        }
      } catch (IOException e) {
        throw Failure.of("cannot set the damaged " + file + " aside", e);
      }
      log.warn(
          "the usage index is damaged. It is now "
              + aside
              + ", and a new one is filled. Jobs that Slurm has purged are only in your backup.");
    }
  }
}
