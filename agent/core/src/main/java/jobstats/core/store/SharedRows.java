package jobstats.core.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.sql.Database;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/** Some ids' rows in the three tables that Princeton's Jobstats reads and writes too. */
record SharedRows(Connection connection, String cluster) {
  /** By raw id. With {@code lock}, other writers of these rows wait for this transaction. */
  Map<Long, SharedEntry> read(Collection<Long> rawIds, boolean lock) throws SQLException {
    record Stored(long rawId, Optional<Js1> comment, double seconds, long created, long written) {}
    Map<Long, SharedEntry> entries = new HashMap<>();
    for (Stored row :
        Database.query(
            connection,
            "SELECT jobid, COALESCE(admin_comment, ''), total_time,"
                + " UNIX_TIMESTAMP(COALESCE(created_at, updated_at)),"
                + " UNIX_TIMESTAMP(COALESCE(updated_at, created_at))"
                + fromThese(rawIds)
                + (lock ? " FOR UPDATE" : ""),
            key(rawIds),
            r ->
                new Stored(
                    r.getLong(1),
                    Js1.in(r.getString(2)),
                    r.getDouble(3),
                    r.getLong(4),
                    r.getLong(5)))) {
      row.comment()
          .map(comment -> new SharedEntry(comment, row.seconds(), row.created(), row.written()))
          .ifPresent(entry -> entries.put(row.rawId(), entry));
    }
    return entries;
  }

  /** Replaces the rows of these jobs, which have distinct ids. */
  void write(List<Write> writes) throws SQLException {
    if (writes.isEmpty()) {
      return;
    }
    Map<Long, Summary> summaries = new LinkedHashMap<>();
    List<List<?>> heads = new ArrayList<>();
    for (Write write : writes) {
      Job job = write.row().job();
      Summary summary =
          write.comment().isMarker()
              ? Summary.empty(job)
              : SummaryJson.read(write.comment().document());
      summaries.put(job.rawId(), summary);
      heads.add(
          List.of(
              cluster, job.rawId(), write.comment().toString(), summary.seconds(), summary.gpus()));
    }
    Database.insert(
        connection,
        "job_summary (cluster, jobid, admin_comment, total_time, gpus, created_at, updated_at)",
        "(?,?,?,?,?,NOW(),NOW())",
        heads,
        " ON DUPLICATE KEY UPDATE admin_comment = VALUES(admin_comment), total_time ="
            + " VALUES(total_time), gpus = VALUES(gpus), updated_at = NOW()");
    Map<Long, Summary> byId = new LinkedHashMap<>();
    Database.query(
            connection,
            "SELECT id, jobid" + fromThese(summaries.keySet()),
            key(summaries.keySet()),
            r -> Map.entry(r.getLong(1), r.getLong(2)))
        .forEach(
            ids -> byId.put(ids.getKey(), Objects.requireNonNull(summaries.get(ids.getValue()))));
    replaceDetails(byId);
  }

  private void replaceDetails(Map<Long, Summary> byId) throws SQLException {
    List<Long> ids = List.copyOf(byId.keySet());
    String ofThese = " FROM job_nodes WHERE job_summary_id IN " + Database.placeholders(ids.size());
    Database.update(connection, "DELETE" + ofThese, ids);
    List<List<?>> nodes = new ArrayList<>();
    for (Map.Entry<Long, Summary> job : byId.entrySet()) {
      for (Map.Entry<String, NodeUsage> node : job.getValue().nodes().entrySet()) {
        NodeUsage use = node.getValue();
        nodes.add(
            List.of(
                job.getKey(),
                node.getKey(),
                use.cpus(),
                use.totalMemory(),
                use.usedMemory(),
                use.cpuSeconds()));
      }
    }
    Database.insert(
        connection,
        "job_nodes (job_summary_id, node_name, cpus, total_memory, used_memory, total_time)",
        Database.placeholders(6),
        nodes,
        "");
    record StoredNode(long id, long summary, String name) {}
    List<List<?>> gpus = new ArrayList<>();
    for (StoredNode node :
        Database.query(
            connection,
            "SELECT id, job_summary_id, node_name" + ofThese,
            ids,
            r -> new StoredNode(r.getLong(1), r.getLong(2), r.getString(3)))) {
      NodeUsage usage = Objects.requireNonNull(byId.get(node.summary())).nodes().get(node.name());
      Map<String, GpuUsage> own = usage == null ? Map.of() : usage.gpus();
      own.forEach(
          (key, gpu) ->
              gpus.add(
                  List.of(node.id(), key, gpu.utilization(), gpu.usedMemory(), gpu.totalMemory())));
    }
    Database.insert(
        connection,
        "job_gpu_metrics (job_node_id, gpu_index, gpu_utilization, gpu_used_memory,"
            + " gpu_total_memory)",
        Database.placeholders(5),
        gpus,
        "");
  }

  private static String fromThese(Collection<Long> rawIds) {
    return " FROM job_summary WHERE cluster = ? AND jobid IN "
        + Database.placeholders(rawIds.size());
  }

  private List<Object> key(Collection<Long> rawIds) {
    return Stream.<Object>concat(Stream.of(cluster), rawIds.stream()).toList();
  }
}
