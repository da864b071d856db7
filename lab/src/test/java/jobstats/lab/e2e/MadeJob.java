package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import jobstats.lab.metrics.RemoteWrite;

/**
 * One row of the shared lab's job table with hand-made series, on nodes of its own. Times are in
 * seconds from its start. It is scraped 7 s after its start, and then every 30 s.
 */
final class MadeJob {
  static final double GB = 1 << 30;

  final long id;
  final long start;
  private final long seconds;
  private final Map<String, Object> columns = new HashMap<>();
  private LongPredicate scraped = _ -> true;
  private long phase = 7;

  private MadeJob(long id, long start, long seconds) {
    this.id = id;
    this.start = start;
    this.seconds = seconds;
    columns.putAll(
        Map.of(
            "id_job",
            id,
            "job_name",
            "made",
            "account",
            "root",
            "id_assoc",
            2,
            "id_qos",
            1,
            "partition",
            "main",
            "het_job_offset",
            0xfffffffeL,
            "state",
            3,
            "timelimit",
            600));
    columns.putAll(
        Map.of(
            "time_submit",
            start - 5,
            "time_eligible",
            start - 5,
            "time_start",
            start,
            "time_end",
            start + seconds));
    holding(1, 4, 0);
  }

  /** A job that began a day ago or more, with 4 cores and 16,000 MB on one node. */
  static MadeJob lasting(long seconds) {
    return new MadeJob(
        SharedLab.pastIds(1),
        Instant.now().getEpochSecond() - Math.max(86_400, seconds + 3600),
        seconds);
  }

  static MadeJob endedAgo(long ago, long seconds) {
    return new MadeJob(
        SharedLab.pastIds(1), Instant.now().getEpochSecond() - ago - seconds, seconds);
  }

  /** A job that has run for so long, and still does. */
  static MadeJob running(long seconds) {
    return new MadeJob(SharedLab.pastIds(1), Instant.now().getEpochSecond() - seconds, seconds)
        .with("time_end", 0)
        .with("state", 1);
  }

  /** The same job's next row, which begins {@code pause} seconds after this one's end. */
  MadeJob next(long pause, long length) {
    return new MadeJob(id, start + seconds + pause, length).with("time_submit", start + seconds);
  }

  MadeJob holding(int nodes, int coresPerNode, int gpus) {
    return with("nodes_alloc", nodes)
        .with("nodelist", "m" + id + "n[1-" + nodes + "]")
        .with(
            "tres_alloc",
            "1=%d,2=%d,4=%d".formatted(nodes * coresPerNode, nodes * 16_000, nodes)
                + (gpus > 0 ? ",1001=" + gpus : ""));
  }

  MadeJob with(String column, Object value) {
    columns.put(column, value);
    return this;
  }

  /** The user must have that one association. */
  MadeJob ownedBy(String user, String account) {
    String association =
        lab()
            .sql("SELECT id_assoc FROM lab_assoc_table WHERE user = '" + user + "'")
            .getFirst()
            .getFirst();
    return with("id_user", lab().run("id", "-u", user).checked().strip())
        .with("id_assoc", association)
        .with("account", account);
  }

  MadeJob scrapedAt(long firstScrape, LongPredicate when) {
    phase = firstScrape;
    scraped = when;
    return this;
  }

  String node(int number) {
    return "m" + id + "n" + number;
  }

  MadeJob cgroup(int node, int cores, LongToDoubleFunction cpuSeconds, LongToDoubleFunction bytes) {
    return series(
        Map.of("instance", node(node) + ":9306"),
        Map.of(
            "cgroup_cpus",
            _ -> cores,
            "cgroup_cpu_total_seconds",
            cpuSeconds,
            "cgroup_memory_total_bytes",
            _ -> 16_000.0 * (1 << 20),
            "cgroup_memory_rss_bytes",
            bytes));
  }

  MadeJob gpu(LongToDoubleFunction load) {
    return gpu(load, _ -> 200);
  }

  MadeJob gpu(LongToDoubleFunction load, LongToDoubleFunction watts) {
    return series(
        Map.of("instance", node(1) + ":9445", "minor_number", "0", "name", "NVIDIA A100-SXM4-80GB"),
        Map.of(
            "nvidia_gpu_duty_cycle", load,
            "nvidia_gpu_memory_used_bytes", _ -> 8 * GB,
            "nvidia_gpu_memory_total_bytes", _ -> 80 * GB,
            "nvidia_gpu_power_usage_milliwatts", t -> 1000 * watts.applyAsDouble(t)));
  }

  /** Only the load of one of its first node's GPUs. */
  MadeJob gpuLoad(int minor, LongToDoubleFunction load) {
    return series(
        Map.of("instance", node(1) + ":9445", "minor_number", "" + minor),
        Map.of("nvidia_gpu_duty_cycle", load));
  }

  /** What jobstats-node counts of that GPU. */
  MadeJob gpuBusySeconds(int minor, LongToDoubleFunction seconds) {
    return series(
        Map.of("instance", node(1) + ":9306", "gpu", "" + minor, "since", start + "000"),
        Map.of("jobstats_job_gpu_busy_seconds", seconds));
  }

  /** The load of a GPU that is not counted as its own, and that has one of its processes. */
  MadeJob otherGpuLoad(LongToDoubleFunction share) {
    return series(
        Map.of("instance", node(1) + ":9306", "gpu", "7"),
        Map.of("jobstats_job_other_gpu_load", share));
  }

  MadeJob insert() {
    lab().sql(insert(lab().jobTable(), columns));
    return this;
  }

  /** Adds a step to the row, whose tasks together held {@code bytes} at most. */
  MadeJob step(int number, long from, long to, double cpuSeconds, int tasks, double bytes) {
    String key =
        lab()
            .sql("SELECT job_db_inx FROM %s WHERE id_job = %d".formatted(lab().jobTable(), id))
            .getLast()
            .getFirst();
    Map<String, Object> step =
        new HashMap<>(
            Map.of(
                "job_db_inx",
                key,
                "id_step",
                number,
                "step_name",
                "step",
                "nodelist",
                node(1),
                "nodes_alloc",
                1,
                "state",
                3,
                "task_cnt",
                tasks,
                "time_start",
                start + from,
                "time_end",
                start + to,
                "user_sec",
                (long) cpuSeconds));
    step.put("tres_usage_in_tot", "2=" + (long) bytes);
    step.put("tres_usage_in_max", "2=" + (long) (bytes / tasks));
    step.put("tres_usage_in_ave", "2=" + (long) (bytes / tasks));
    lab().sql(insert(lab().cluster() + "_step_table", step));
    return this;
  }

  private static String insert(String table, Map<String, Object> row) {
    return "SET sql_mode = ''; INSERT INTO "
        + table
        + row.entrySet().stream()
            .map(column -> "`" + column.getKey() + "` = '" + column.getValue() + "'")
            .collect(Collectors.joining(", ", " SET ", ";"));
  }

  private MadeJob series(Map<String, String> own, Map<String, LongToDoubleFunction> metrics) {
    Map<String, String> labels = new HashMap<>(own);
    labels.putAll(Map.of("cluster", lab().cluster(), "jobid", Long.toString(id)));
    long[] times =
        LongStream.iterate(phase, t -> t <= seconds, t -> t + 30).filter(scraped).toArray();
    try (RemoteWrite out = SharedLab.prometheus().writer()) {
      metrics.forEach(
          (name, value) ->
              out.add(
                  name,
                  labels,
                  Arrays.stream(times).map(t -> (start + t) * 1000).toArray(),
                  Arrays.stream(times).mapToDouble(value).toArray()));
    }
    return this;
  }
}
