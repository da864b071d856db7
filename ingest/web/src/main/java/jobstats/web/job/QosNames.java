package jobstats.web.job;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.sql.Database;

/** The names of Slurm's qualities of service. Without the grant to read them, jobs show none. */
final class QosNames {
  private final LoadingCache<Long, String> names;

  QosNames(Database database, Log log) {
    names =
        Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(10))
            .build(id -> read(id, database, log));
  }

  private static String read(long id, Database database, Log log) {
    try {
      String sql = "SELECT name FROM qos_table WHERE id = ?";
      return String.join("", database.query(sql, List.of(id), row -> row.getString(1)));
    } catch (Failure e) {
      log.warn("jobs are shown without their QOS: " + Failure.reason(e));
      return "";
    }
  }

  String of(long id) {
    return names.get(id);
  }
}
