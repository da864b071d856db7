package jobstats.lab.grafana;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;

/**
 * Half an hour of the cluster {@code made}, whose every value is steady, and can be added up by
 * hand.
 *
 * <pre>
 * job   node    cores used/held  GB used/held  what it is for
 * 101   n1      3/4              2+1/8         has step and task series; scraped twice
 * 101   n10     1/4              2/8           its name has a domain, and begins as n1 does
 * 102   n1      2/8              4/16          requeued at minute 24
 * 1010  n1      0.5/2            1/no limit    its id begins as 101 does
 * 103   n2      1/2              1/4           under Slurm 26.05, as sABC; scraped twice
 * 107   n5      6/6              3/6           as sOLD, until it is requeued at minute 10
 * 107   n5, n6  1/4 on each      2/5 on each   as sNEW, from minute 12; n6 tells so on its other port
 * sXYZ  n7      0.25/1           1/2           its exporter does not tell the number
 * 104   n2      0/16             1/4           from minute 26 on
 * 105   n2      16/16            1/4           until minute 23
 * </pre>
 */
final class SteadyCluster {
  static final long START = Instant.parse("2026-03-01T12:00:00Z").getEpochSecond();
  static final long END = START + 1800;

  private static final double GB = 1e9;

  /** Prometheus writes it when a scrape no longer has a series. */
  private static final double STALE = Double.longBitsToDouble(0x7ff0000000000002L);

  private final RemoteWrite out;

  /** The minutes in which a series is served. */
  private record Minutes(int from, int to) {
    static final Minutes ALL = new Minutes(0, 30);
  }

  private SteadyCluster(RemoteWrite out) {
    this.out = out;
  }

  static MetricsServer start() {
    MetricsServer server = MetricsServer.start();
    try (RemoteWrite out = server.writer()) {
      SteadyCluster cluster = new SteadyCluster(out);
      cluster.jobs();
      cluster.gpus();
      cluster.nodes();
    }
    return server;
  }

  private void jobs() {
    for (String more : List.of("", " job=replica", " step=0", " step=0 task=1", " cluster=other")) {
      cgroup("instance=n1:9306 jobid=101" + more, Minutes.ALL, 3, 4, 2 * GB, 8 * GB);
      steady("cgroup_memory_shmem_bytes", "instance=n1:9306 jobid=101" + more, Minutes.ALL, GB);
    }
    cgroup("instance=n10.example.org:9306 jobid=101", Minutes.ALL, 1, 4, 2 * GB, 8 * GB);
    cgroup("instance=n1:9306 jobid=102", new Minutes(0, 22), 8, 8, 9 * GB, 16 * GB);
    cgroup("instance=n1:9306 jobid=102", new Minutes(24, 30), 2, 8, 4 * GB, 16 * GB);
    cgroup("instance=n1:9306 jobid=1010", Minutes.ALL, 0.5, 2, GB, Long.MAX_VALUE);
    cgroup("instance=n2:9306 jobid=sABC", Minutes.ALL, 1, 2, GB, 4 * GB);
    for (String more : List.of("", " job=replica")) {
      steady(
          "jobstats_sluid_info", "instance=n2:9306 jobid=sABC number=103" + more, Minutes.ALL, 1);
    }
    Minutes first = new Minutes(0, 10);
    Minutes second = new Minutes(12, 30);
    cgroup("instance=n5:9306 jobid=sOLD", first, 6, 6, 3 * GB, 6 * GB);
    cgroup("instance=n5:9306 jobid=sNEW", second, 1, 4, 2 * GB, 5 * GB);
    cgroup("instance=n6:9306 jobid=sNEW", second, 1, 4, 2 * GB, 5 * GB);
    steady("jobstats_sluid_info", "instance=n5:9306 jobid=sOLD number=107", first, 1);
    steady("jobstats_sluid_info", "instance=n5:9306 jobid=sNEW number=107", second, 1);
    steady("jobstats_sluid_info", "instance=n6:9445 jobid=sNEW number=107", second, 1);
    cgroup("instance=n7:9306 jobid=sXYZ", Minutes.ALL, 0.25, 1, GB, 2 * GB);
    steady(
        "jobstats_sluid_info",
        "instance=n7:9306 jobid=sXYZ number=103 cluster=other",
        Minutes.ALL,
        1);
    cgroup("instance=n2:9306 jobid=104", new Minutes(26, 30), 0, 16, GB, 4 * GB);
    cgroup("instance=n2:9306 jobid=105", new Minutes(0, 23), 16, 16, GB, 4 * GB);
  }

  private void gpus() {
    for (String more : List.of("", " job=replica", " cluster=other")) {
      nvidia(
          "instance=n1:9445 minor_number=0 uuid=GPU-a jobid=101" + more, Minutes.ALL, 101, 80, 300);
      nvidia(
          "instance=n1:9445 minor_number=1 uuid=GPU-b jobid=101" + more, Minutes.ALL, 101, 0, 50);
    }
    steady(
        "nvidia_gpu_graphics_util_percent",
        "instance=n1:9445 minor_number=0 uuid=GPU-a jobid=101",
        Minutes.ALL,
        0.7);
    // Shards of one card.
    nvidia(
        "instance=n1:9445 minor_number=2 uuid=GPU-c jobid=102", new Minutes(24, 30), 102, 50, 200);
    nvidia("instance=n1:9445 minor_number=2 uuid=GPU-c jobid=1010", Minutes.ALL, 1010, 50, 200);
    // Slices repeat their card's power, and their duty cycle is stuck.
    String slice = "instance=n2:9445 minor_number=0 uuid=MIG-a GPU_I_ID=7 jobid=103";
    nvidia(slice, Minutes.ALL, 103, 0, 100);
    steady("nvidia_gpu_graphics_util_percent", slice, Minutes.ALL, 0.25);
    nvidia("instance=n2:9445 minor_number=0 uuid=MIG-b GPU_I_ID=8", Minutes.ALL, 0, 0, 100);
    // Princeton's older exporter has the job only as a value.
    nvidia("instance=n10.example.org:9445 minor_number=0 uuid=GPU-d", Minutes.ALL, 101, 40, 150);
    nvidia("instance=n2:9445 minor_number=1 uuid=GPU-e", new Minutes(0, 23), 105, 0, 60);
    nvidia("instance=n2:9445 minor_number=1 uuid=GPU-e", new Minutes(26, 30), 104, 0, 60);
    amd("instance=a1:9445 gpu_id=0 job_id=106", 60);
    amd("instance=a1:9445 gpu_id=1 job_id=106", 0);
    amd("instance=a1:9445 gpu_id=2", 0);
  }

  private void nodes() {
    add(
        "jobstats_rapl_joules_total",
        "instance=n1:9306 rapl_zone=package index=0",
        Minutes.ALL,
        second -> 120 * second);
    add(
        "jobstats_rapl_joules_total",
        "instance=n1:9306 rapl_zone=package index=1",
        Minutes.ALL,
        second -> 100 * second);
    add(
        "jobstats_rapl_joules_total",
        "instance=n1:9306 rapl_zone=dram index=0",
        Minutes.ALL,
        second -> 15 * second);
    steady("up", "instance=n1:9306", Minutes.ALL, 1);
    steady("up", "instance=n3:9306", Minutes.ALL, 0);
    steady("up", "instance=n3:9100", Minutes.ALL, 0);
    steady(
        "jobstats_node_problem", "instance=n4:9306 reason=no_driver detail=Why.", Minutes.ALL, 1);
    steady(
        "jobstats_node_problem",
        "instance=n4:9306 reason=no_scontrol detail=Why.",
        new Minutes(0, 29),
        1);
  }

  private void cgroup(
      String labels, Minutes when, double busy, int cores, double used, double limit) {
    add("cgroup_cpu_total_seconds", labels, when, second -> busy * second);
    steady("cgroup_cpus", labels, when, cores);
    steady("cgroup_memory_rss_bytes", labels, when, used);
    steady("cgroup_memory_total_bytes", labels, when, limit);
  }

  private void nvidia(String labels, Minutes when, int job, int percent, int watts) {
    steady("nvidia_gpu_jobId", labels, when, job);
    steady("nvidia_gpu_duty_cycle", labels, when, percent);
    steady("nvidia_gpu_memory_used_bytes", labels, when, (1 + percent / 2.0) * GB);
    steady("nvidia_gpu_memory_total_bytes", labels, when, 80 * GB);
    steady("nvidia_gpu_power_usage_milliwatts", labels, when, 1000.0 * watts);
  }

  private void amd(String labels, int percent) {
    steady("amd_gpu_gfx_activity", labels, Minutes.ALL, percent);
    steady("amd_gpu_used_vram", labels, Minutes.ALL, 1024);
    steady("amd_gpu_total_vram", labels, Minutes.ALL, 65_536);
    steady("amd_gpu_power_usage", labels, Minutes.ALL, 100 + percent);
  }

  private void steady(String name, String labels, Minutes when, double value) {
    add(name, labels, when, _ -> value);
  }

  /** {@code value} is of the seconds since the series began. */
  private void add(String name, String labels, Minutes when, DoubleUnaryOperator value) {
    Map<String, String> all = new HashMap<>(Map.of("cluster", "made"));
    for (String pair : labels.split(" ", -1)) {
      all.put(pair.replaceFirst("=.*", ""), pair.replaceFirst(".*=", ""));
    }
    int last = 2 * (when.to() - when.from()) + 1;
    out.add(
        name,
        all,
        IntStream.rangeClosed(0, last)
            .mapToLong(i -> (START + 60L * when.from() + 30L * i) * 1000)
            .toArray(),
        IntStream.rangeClosed(0, last)
            .mapToDouble(i -> i == last ? STALE : value.applyAsDouble(30.0 * i))
            .toArray());
  }
}
