package jobstats.lab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;

/** Hand-made series for job 7 of a cluster of their own, sampled every 30 s for two minutes. */
final class Scene {
  private static final AtomicInteger CLUSTERS = new AtomicInteger();

  private final MetricsServer server;
  private final RemoteWrite out;
  private final long start;
  private final String cluster = "scene" + CLUSTERS.incrementAndGet();

  Scene(MetricsStore store, Instant start) {
    this.server = store.server();
    this.out = server.writer();
    this.start = start.getEpochSecond();
  }

  String cluster() {
    return cluster;
  }

  /**
   * Adds a series such as {@code name a=1 b=2}, by default of this cluster and the node n1. One
   * value stands for all five samples.
   */
  Scene add(String series, double... values) {
    return addFrom(0, series, values);
  }

  /** The same, from so many seconds after the job's start. */
  Scene addFrom(int offset, String series, double... values) {
    String[] words = series.split(" ", -1);
    Map<String, String> labels = new HashMap<>(Map.of("cluster", cluster, "instance", "n1:9306"));
    Stream.of(words)
        .skip(1)
        .map(word -> word.split("=", 2))
        .forEach(pair -> labels.put(pair[0], pair[1]));
    labels.values().removeIf(String::isEmpty);
    double[] all =
        values.length == 1 ? DoubleStream.generate(() -> values[0]).limit(5).toArray() : values;
    out.add(
        words[0],
        labels,
        LongStream.range(0, all.length).map(i -> (start + offset + 30 * i) * 1000).toArray(),
        all);
    return this;
  }

  /** Adds a cgroup of 2 cores and 4 GB that used 200 s and 1 GB. */
  Scene cgroup(String labels) {
    return add("cgroup_cpus " + labels, 2)
        .add("cgroup_cpu_total_seconds " + labels, 0, 50, 100, 150, 200)
        .add("cgroup_memory_total_bytes " + labels, 4e9)
        .add("cgroup_memory_rss_bytes " + labels, 1e9);
  }

  Job job(String tres, String nodes) {
    return job(tres, nodes, Optional.empty());
  }

  Job job(String tres, String nodes, Optional<String> sluid) {
    return new Job(
        cluster,
        7,
        "7",
        sluid,
        start,
        start + 120,
        0,
        false,
        false,
        Allocation.parse(tres, HostList.expand(nodes).size()),
        nodes);
  }

  /** The server with all that was added, as a site with these settings reads it. */
  Prometheus prometheus(String... settings) {
    out.close();
    return Pipelines.prometheus(server.url(), settings);
  }

  Summary summary(Job job, String... settings) {
    return Pipelines.measured(new Pipeline(prometheus(settings)).measure(List.of(job)).getFirst())
        .summary();
  }

  /** The usage of a job on n1 alone. */
  NodeUsage usage(String tres, String... settings) {
    Summary summary = summary(job(tres, "n1"), settings);
    assertThat(summary.nodes()).containsOnlyKeys("n1");
    return summary.nodes().get("n1");
  }
}
