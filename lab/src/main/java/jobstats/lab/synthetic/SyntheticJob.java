package jobstats.lab.synthetic;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.lab.metrics.RemoteWrite;

/**
 * A finished job whose every sample follows from {@code seed}. Its nodes are scraped every 30 s.
 *
 * @param start in seconds since 1970
 * @param end at least one scrape interval later
 */
public record SyntheticJob(
    String cluster,
    long id,
    long start,
    long end,
    List<Host> hosts,
    int cpusPerNode,
    int gpusPerNode,
    long seed) {
  /** The job as accounting describes it. */
  public Job job() {
    return new Job(
        cluster,
        id,
        Long.toString(id),
        Optional.empty(),
        start,
        end,
        0,
        false,
        false,
        new Allocation(
            hosts.size(),
            cpus(),
            OptionalDouble.of((double) (cpus() * Cgroup.MEMORY_PER_CPU)),
            gpus(),
            Map.of(),
            false),
        nodeList());
  }

  /** The right summary, worked out from the samples by none of the product's code. */
  public Summary truth() {
    Map<String, NodeUsage> nodes = new LinkedHashMap<>();
    Map<String, Double> counted = new HashMap<>();
    for (Host host : hosts) {
      Map<String, GpuUsage> gpus = new LinkedHashMap<>();
      gpusOn(host).forEach(gpu -> gpus.put(gpu.minor(), gpu.truth()));
      Cgroup cgroup = new Cgroup(this, host);
      nodes.put(host.name(), cgroup.truth(gpus));
      counted.put(host.name(), cgroup.countedSeconds());
    }
    Seen seen =
        Collections.min(counted.values()) >= 0.995 * (double) (end - start)
            ? Seen.ALL
            : new Seen(false, OptionalDouble.empty(), OptionalDouble.empty(), counted);
    return new Summary(nodes, end - start, 0, gpus(), seen);
  }

  /** The right GPU energy, if the job was loaded with power. */
  public double gpuJoules() {
    return hosts.stream().flatMap(this::gpusOn).mapToDouble(Gpu::meanWatts).sum()
        * (double) (end - start);
  }

  int cpus() {
    return hosts.size() * cpusPerNode;
  }

  int gpus() {
    return hosts.size() * gpusPerNode;
  }

  String nodeList() {
    return hosts.stream().map(Host::name).collect(Collectors.joining(","));
  }

  /** Writes the samples from {@code from} to {@code to}, in milliseconds, both included. */
  void write(RemoteWrite out, GpuForm form, boolean power, long from, long to) {
    for (Host host : hosts) {
      new Cgroup(this, host).write(out, from, to);
      gpusOn(host).forEach(gpu -> gpu.write(out, form, power, from, to));
    }
  }

  private Stream<Gpu> gpusOn(Host host) {
    return IntStream.range(0, gpusPerNode)
        .mapToObj(minor -> new Gpu(this, host, Integer.toString(minor)));
  }
}
