package jobstats.web.job;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.ClusterName;
import jobstats.core.store.JobTable;
import jobstats.web.fault.Refusal;

/** Finds the ids behind users' names, also of those who have left the host. */
record SqlUsers(SqlRows rows) {
  /** From an id or a name. An unknown name is refused. */
  List<Long> uids(String cluster, String user) {
    try {
      return List.of(rows.names().uid(user));
    } catch (Refusal unknown) {
      return Optional.of(departed(cluster, user))
          .filter(uids -> !uids.isEmpty())
          .orElseThrow(() -> unknown);
    }
  }

  /** The ids under which the associations of this name have jobs; none without the grant. */
  List<Long> departed(String cluster, String name) {
    String sql =
        """
        SELECT (SELECT j.id_user FROM %s j WHERE j.id_assoc = a.id_assoc LIMIT 1) AS uid
        FROM `%s_assoc_table` a WHERE a.user = ? HAVING uid IS NOT NULL\
        """
            .formatted(JobTable.nameOf(cluster), ClusterName.checked(cluster));
    try {
      return rows.table().database().query(sql, List.of(name), row -> row.getLong(1));
    } catch (Failure e) {
      if (!SqlGrants.areLacking(e)) {
        throw e;
      }
      return List.of();
    }
  }
}
