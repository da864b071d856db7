package jobstats.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;

/**
 * Stands in for the cgroup and nvidia exporters of all the lab's nodes. CPU time and memory are the
 * jobs' own, from /proc; the GPUs and RAPL are simulated.
 */
public final class JobExporter implements AutoCloseable {
  private static final long GIBIBYTE = 1L << 30;

  /** Hours of the demo's or the tests' jobs, and a bound for a lab that is left running. */
  private static final int REMEMBERED_SAMPLES = 500_000;

  private final Lab lab;
  private final HttpServer server;
  private final SimulatedRapl rapl;
  private final Deque<Sample> served = new ArrayDeque<>();

  /** CPU seconds by step, as a cgroup goes on counting the steps that have ended. */
  private final Map<Cgroup, Map<Long, Double>> counters = new HashMap<>();

  private final Map<Long, IntToDoubleFunction> gpuLoads = new ConcurrentHashMap<>();
  private volatile boolean scraped;

  private record Cgroup(long job, String node) {}

  public JobExporter(Lab lab) {
    this.lab = lab;
    this.rapl = new SimulatedRapl(lab);
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw Failure.of("cannot start the lab's exporter", e);
    }
    server.createContext("/metrics", this::serve);
    server.start();
  }

  /** The {@code host:port} to scrape, with honor_labels. */
  public String target() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  /** What was served for a job between its row's start and end, oldest first. */
  public synchronized List<Sample> served(JobRow row) {
    return served.stream()
        .filter(
            sample ->
                sample.job() == row.rawId()
                    && sample.time() >= row.start() * 1000
                    && sample.time() <= row.end() * 1000)
        .toList();
  }

  /** Sets the load of a job's GPUs, by Slurm's index. One at NaN has no series. */
  public void setGpuLoad(long job, IntToDoubleFunction load) {
    gpuLoads.put(job, load);
  }

  boolean wasScraped() {
    return scraped;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private synchronized void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      long now = System.currentTimeMillis();
      List<Sample> samples = measure(now);
      byte[] body =
          samples.stream()
              .map(sample -> sample.exposition(lab.cluster()))
              .collect(
                  Collectors.joining(
                      "",
                      "# The nvidia_gpu and node_rapl series are simulated.\n",
                      rapl.exposition(lab.cluster(), now)))
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
      scraped = true;
      served.addAll(samples);
      while (served.size() > REMEMBERED_SAMPLES) {
        served.removeFirst();
      }
    }
  }

  private List<Sample> measure(long now) {
    Map<Cgroup, List<Step>> cgroups =
        Step.running(lab.variable("SLURM_CONF")).stream()
            .collect(Collectors.groupingBy(step -> new Cgroup(step.job(), step.node())));
    counters.keySet().retainAll(cgroups.keySet());
    List<Sample> samples = new ArrayList<>();
    cgroups.forEach(
        (cgroup, steps) -> {
          usage(cgroup, steps)
              .forEach(
                  (metric, value) ->
                      samples.add(
                          new Sample(
                              metric, cgroup.job(), cgroup.node(), Optional.empty(), now, value)));
          steps.stream()
              .flatMap(step -> step.gpus().stream())
              .distinct()
              .forEach(
                  gpu ->
                      simulate(cgroup.job(), gpu, now, steps.stream().allMatch(Step::suspended))
                          .forEach(
                              (metric, value) ->
                                  samples.add(
                                      new Sample(
                                          metric,
                                          cgroup.job(),
                                          cgroup.node(),
                                          Optional.of(
                                              Integer.toString(Lab.gpuMinor(cgroup.node(), gpu))),
                                          now,
                                          value))));
        });
    return samples;
  }

  private Map<String, Double> usage(Cgroup cgroup, List<Step> steps) {
    Map<Long, Double> seconds = counters.computeIfAbsent(cgroup, _ -> new HashMap<>());
    for (Step step : steps) {
      rapl.count(
          cgroup.node(), Math.max(0, step.cpuSeconds() - seconds.getOrDefault(step.pid(), 0.0)));
      seconds.merge(step.pid(), step.cpuSeconds(), Math::max);
    }
    return Map.of(
        "cgroup_cpus", steps.stream().mapToDouble(Step::cpus).max().orElseThrow(),
        "cgroup_cpu_total_seconds",
            seconds.values().stream().mapToDouble(Double::doubleValue).sum(),
        "cgroup_memory_total_bytes",
            steps.stream().mapToDouble(Step::memoryLimit).max().orElseThrow(),
        "cgroup_memory_rss_bytes", steps.stream().mapToDouble(Step::residentBytes).sum());
  }

  /** A sawtooth that differs from card to card, so that a mean and a peak mean something. */
  private Map<String, Double> simulate(long job, int index, long now, boolean suspended) {
    long phase = now / 1000 % 7;
    double load =
        suspended
            ? 0
            : gpuLoads.getOrDefault(job, _ -> 60.0 + 5 * phase - 10 * index).applyAsDouble(index);
    if (Double.isNaN(load)) {
      return Map.of();
    }
    return Map.of(
        "nvidia_gpu_duty_cycle",
        load,
        "nvidia_gpu_memory_used_bytes",
        (double) ((10 + phase + index) * GIBIBYTE),
        "nvidia_gpu_memory_total_bytes",
        40.0 * GIBIBYTE,
        "nvidia_gpu_power_usage_milliwatts",
        (50 + 3 * load) * 1000);
  }
}
