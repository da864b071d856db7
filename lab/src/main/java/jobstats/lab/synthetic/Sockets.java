package jobstats.lab.synthetic;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.lab.metrics.RemoteWrite;

/** What node_exporter sees of a two-socket node: steady RAPL power, and the jobs' CPU time. */
public final class Sockets {
  public static final double PACKAGE_WATTS = 2 * 120;
  public static final double DRAM_WATTS = 2 * 15;

  private static final double PACKAGE_RANGE = 262_143.328_850;
  private static final double DRAM_RANGE = 65_712.999_613;
  private static final int CPUS = 32;
  private static final long MARGIN = 2L * Signal.STEP;

  private final Host host;
  private final List<SyntheticJob> jobs;
  private final List<Cgroup> cgroups;
  private final long first;
  private final long last;

  Sockets(Host host, List<SyntheticJob> jobs) {
    this.host = host;
    this.jobs = jobs;
    this.cgroups = jobs.stream().map(job -> new Cgroup(job, host)).toList();
    long start = jobs.stream().mapToLong(SyntheticJob::start).min().orElseThrow() * 1000 - MARGIN;
    this.first = start + Math.floorMod(host.gpuPhase() - start, Signal.STEP);
    this.last = jobs.stream().mapToLong(SyntheticJob::end).max().orElseThrow() * 1000 + MARGIN;
  }

  void write(RemoteWrite out, long from, long to) {
    for (int socket = 0; socket < 2; socket++) {
      Map<String, String> labels = labels(Map.of("index", Integer.toString(socket)));
      counter("node_rapl_package_joules_total", PACKAGE_WATTS / 2, PACKAGE_RANGE)
          .write(out, labels, from, to);
      counter("node_rapl_dram_joules_total", DRAM_WATTS / 2, DRAM_RANGE)
          .write(out, labels, from, to);
    }
    Map<Long, Double> busy = new HashMap<>();
    Map.of("user", 0.9, "system", 0.1, "nice", 0.0)
        .forEach(
            (mode, share) -> {
              Signal seconds =
                  new Signal(
                      "node_cpu_seconds_total",
                      first,
                      last,
                      time ->
                          Math.floor(
                                  busy.computeIfAbsent(time, this::busySeconds)
                                      * share
                                      / CPUS
                                      * 100)
                              / 100);
              for (int cpu = 0; cpu < CPUS; cpu++) {
                seconds.write(
                    out, labels(Map.of("cpu", Integer.toString(cpu), "mode", mode)), from, to);
              }
            });
  }

  private double busySeconds(long time) {
    return cgroups.stream().mapToDouble(cgroup -> cgroup.cpuSecondsBy(time)).sum();
  }

  private Signal counter(String name, double watts, double range) {
    return new Signal(
        name, first, last, time -> Math.rint((double) time * watts % (range * 1000)) / 1000);
  }

  private Map<String, String> labels(Map<String, String> own) {
    Map<String, String> labels = new HashMap<>(own);
    labels.putAll(
        Map.of(
            "cluster",
            jobs.getFirst().cluster(),
            "instance",
            host.name() + ":9100",
            "job",
            "node"));
    return labels;
  }
}
