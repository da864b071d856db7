package jobstats.core.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.sql.Database;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/** The three tables that Princeton's Jobstats keeps outside Slurm's database. */
public final class ExternalTables {
  private static final List<String> DEFINITIONS =
      List.of(
          """
          job_summary (
            id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
            cluster VARCHAR(40) NOT NULL, jobid BIGINT NOT NULL,
            admin_comment LONGTEXT, total_time DOUBLE, gpus INT,
            created_at DATETIME DEFAULT CURRENT_TIMESTAMP, updated_at DATETIME DEFAULT CURRENT_TIMESTAMP,
            UNIQUE KEY job (cluster, jobid))
          """,
          """
          job_nodes (
            id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, job_summary_id BIGINT NOT NULL,
            node_name VARCHAR(255) NOT NULL, cpus INT, total_memory BIGINT, used_memory BIGINT, total_time DOUBLE,
            FOREIGN KEY (job_summary_id) REFERENCES job_summary (id) ON DELETE CASCADE)
          """,
          """
          job_gpu_metrics (
            id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, job_node_id BIGINT NOT NULL,
            gpu_index VARCHAR(16) NOT NULL, gpu_utilization DECIMAL(5,2), gpu_used_memory BIGINT, gpu_total_memory BIGINT,
            FOREIGN KEY (job_node_id) REFERENCES job_nodes (id) ON DELETE CASCADE)
          """);

  /** Princeton's epilog takes the present as the end of a job whose row is still open. */
  private static final int RUN_TIME_SLACK = 10;

  private static final int CLOCK_SLACK = 60;
  private static final int ROWS_PER_INSERT = 200;

  private final Database database;
  private volatile boolean present;

  private record Entry(long rawId, String comment, double seconds, long written) {}

  public ExternalTables(Database database) {
    this.database = database;
  }

  /** Creates only what is missing, so that existing tables need no CREATE grant. */
  void createIfAbsent() {
    if (!present) {
      present =
          database.call(
              connection -> {
                List<String> tables =
                    Database.query(connection, "SHOW TABLES", List.of(), row -> row.getString(1));
                for (String definition : DEFINITIONS) {
                  if (!tables.contains(definition.substring(0, definition.indexOf(' ')))) {
                    Database.update(
                        connection,
                        "CREATE TABLE IF NOT EXISTS " + definition + " ENGINE=InnoDB",
                        List.of());
                  }
                }
                return true;
              });
    }
  }

  /** The summary of each row, in the same order. What an earlier job with the id left is none. */
  public List<Optional<Js1>> read(List<Row> rows) {
    return read(rows, ExternalTables::isOf);
  }

  /** Like {@link #read}, with every entry that may be the job's own, if only by its date. */
  List<Optional<Js1>> writtenSinceStart(List<Row> rows) {
    return read(rows, (row, entry) -> entry.written() >= row.job().start());
  }

  private List<Optional<Js1>> read(List<Row> rows, BiPredicate<Row, Entry> belongs) {
    if (rows.isEmpty()) {
      return List.of();
    }
    List<Object> parameters = new ArrayList<>(List.of(rows.getFirst().job().cluster()));
    rows.forEach(row -> parameters.add(row.job().rawId()));
    Map<Long, Entry> entries = new HashMap<>();
    database
        .query(
            "SELECT jobid, COALESCE(admin_comment, ''), total_time,"
                + " UNIX_TIMESTAMP(COALESCE(updated_at, created_at)) FROM job_summary WHERE cluster"
                + " = ? AND jobid IN "
                + Database.placeholders(rows.size()),
            parameters,
            r -> new Entry(r.getLong(1), r.getString(2), r.getDouble(3), r.getLong(4)))
        .forEach(entry -> entries.put(entry.rawId(), entry));
    return rows.stream()
        .map(
            row ->
                Optional.ofNullable(entries.get(row.job().rawId()))
                    .filter(entry -> belongs.test(row, entry))
                    .flatMap(entry -> Js1.in(entry.comment())))
        .toList();
  }

  /** The key has no start, so an entry must be newer than the job and match its run time. */
  private static boolean isOf(Row row, Entry entry) {
    Job job = row.job();
    boolean lengthUnknown =
        entry.seconds() == 0 && Js1.in(entry.comment()).filter(Js1::isMarker).isPresent();
    return row.newest()
        && !job.running()
        && entry.written() >= Math.max(job.start(), job.end() - CLOCK_SLACK)
        && (lengthUnknown
            || LongStream.of(job.start(), row.recordedStart())
                .anyMatch(
                    start ->
                        Math.abs(entry.seconds() - (double) (job.end() - start))
                            <= RUN_TIME_SLACK));
  }

  /** Replaces the entries of these jobs, which have distinct ids, in one transaction. */
  void write(List<Write> writes) {
    // One order for all writers, so that two of them cannot deadlock.
    List<Write> ordered =
        writes.stream()
            .sorted(Comparator.comparingLong(write -> write.row().job().rawId()))
            .toList();
    Map<Long, Summary> summaries = new LinkedHashMap<>();
    List<List<?>> heads = new ArrayList<>();
    for (Write write : ordered) {
      Job job = write.row().job();
      Summary summary =
          write.comment().isMarker()
              ? Summary.empty(job)
              : SummaryJson.read(write.comment().document());
      summaries.put(job.rawId(), summary);
      heads.add(
          List.of(
              job.cluster(),
              job.rawId(),
              write.comment().toString(),
              summary.seconds(),
              summary.gpus()));
    }
    database.transaction(
        connection -> {
          insert(
              connection,
              "job_summary (cluster, jobid, admin_comment, total_time, gpus, created_at,"
                  + " updated_at)",
              "(?,?,?,?,?,NOW(),NOW())",
              heads,
              " ON DUPLICATE KEY UPDATE admin_comment = VALUES(admin_comment), total_time ="
                  + " VALUES(total_time), gpus = VALUES(gpus), updated_at = NOW()");
          List<Object> key = new ArrayList<>(List.of(ordered.getFirst().row().job().cluster()));
          key.addAll(summaries.keySet());
          Map<Long, Summary> byId = new LinkedHashMap<>();
          Database.query(
                  connection,
                  "SELECT id, jobid FROM job_summary WHERE cluster = ? AND jobid IN "
                      + Database.placeholders(summaries.size()),
                  key,
                  r -> Map.entry(r.getLong(1), r.getLong(2)))
              .forEach(
                  ids ->
                      byId.put(
                          ids.getKey(), Objects.requireNonNull(summaries.get(ids.getValue()))));
          replaceDetails(connection, byId);
          return true;
        });
  }

  private static void replaceDetails(Connection connection, Map<Long, Summary> byId)
      throws SQLException {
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
    insert(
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
    insert(
        connection,
        "job_gpu_metrics (job_node_id, gpu_index, gpu_utilization, gpu_used_memory,"
            + " gpu_total_memory)",
        Database.placeholders(5),
        gpus,
        "");
  }

  private static void insert(
      Connection connection, String table, String tuple, List<List<?>> rows, String tail)
      throws SQLException {
    for (int from = 0; from < rows.size(); from += ROWS_PER_INSERT) {
      List<List<?>> some = rows.subList(from, Math.min(rows.size(), from + ROWS_PER_INSERT));
      Database.update(
          connection,
          "INSERT INTO "
              + table
              + " VALUES "
              + String.join(",", Collections.nCopies(some.size(), tuple))
              + tail,
          some.stream().flatMap(List::stream).toList());
    }
  }
}
