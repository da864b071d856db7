package jobstats.web.job;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.job.ClusterName;
import jobstats.core.sql.Database;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Passwd;

/** The names behind a row's numbers. The server works without the grants that it would like. */
final class JobNames {
  private static final Duration FRESH = Duration.ofMinutes(10);

  private final Passwd passwd;
  private final LoadingCache<Long, String> qos;
  private final LoadingCache<Map.Entry<String, Long>, String> associations;

  JobNames(Database database, Passwd passwd, Log log) {
    this.passwd = passwd;
    qos =
        Caffeine.newBuilder()
            .expireAfterWrite(FRESH)
            .build(
                id ->
                    read(
                        database,
                        "SELECT name FROM qos_table WHERE id = ?",
                        id,
                        reason -> log.warn("jobs are shown without their QOS: " + reason)));
    associations =
        Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(FRESH)
            .build(
                key ->
                    read(
                        database,
                        "SELECT user FROM `"
                            + ClusterName.checked(key.getKey())
                            + "_assoc_table` WHERE id_assoc = ?",
                        key.getValue(),
                        log::debug));
  }

  void prefetch(List<Long> uids) {
    passwd.prefetch(uids);
  }

  String qos(long id) {
    return qos.get(id);
  }

  /** A user's id, from that or their name. */
  long uid(String user) {
    return user.matches("\\d{1,10}")
        ? Long.parseLong(user)
        : passwd
            .named(user)
            .orElseThrow(() -> Refusal.notFound("there is no user " + Printable.quoted(user) + "."))
            .uid();
  }

  /** Slurm keeps the name of a user who has left, in their association. */
  String user(String cluster, long uid, long association) {
    String name = passwd.withId(uid).name();
    String kept =
        name.equals(Long.toString(uid)) ? associations.get(Map.entry(cluster, association)) : "";
    // Root never leaves, and jobs can be filed under its association.
    return kept.isEmpty() || kept.equals("root") ? name : kept;
  }

  private static String read(Database database, String sql, long id, Consumer<String> fault) {
    try {
      return String.join("", database.query(sql, List.of(id), row -> row.getString(1)));
    } catch (Failure e) {
      // A passing fault must not look like a missing name, which the usage index would keep.
      if (!SqlGrants.areLacking(e)) {
        throw e;
      }
      fault.accept(Failure.reason(e));
      return "";
    }
  }
}
