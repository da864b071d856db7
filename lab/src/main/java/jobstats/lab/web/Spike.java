package jobstats.lab.web;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Lab;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** A job whose nodes are all quiet, but for one sample of one node, which a plot must not lose. */
public record Spike(SyntheticJob job) {
  public static final double PEAK_CORES = 7;
  public static final double PEAK_BYTES = 0x1p33;
  private static final long STEP = JobMix.SAMPLING_PERIOD.toMillis();

  /** Under the hour that Prometheus looks back before it takes a sample as out of order. */
  private static final long SAMPLES_PER_WRITE = 100;

  public static Spike endedAt(long end, String cluster, long id, int nodes, Duration length) {
    return new Spike(
        new SyntheticJob(
            cluster,
            id,
            end - length.toSeconds(),
            end,
            IntStream.range(0, nodes).mapToObj(node -> Host.named("w" + node)).toList(),
            8,
            0,
            id));
  }

  /** Adds the job to Slurm's table, and its samples to {@code prometheus}. */
  public void load(Lab lab, MetricsServer prometheus) {
    lab.sql(String.join(";", JobMix.of(job).inserts()));
    long count = (job.end() - job.start()) * 1000 / STEP;
    try (RemoteWrite out = prometheus.writer()) {
      for (long first = 0; first < count; first += SAMPLES_PER_WRITE) {
        long[] samples =
            LongStream.range(first, Math.min(count, first + SAMPLES_PER_WRITE)).toArray();
        for (Host host : job.hosts()) {
          write(
              out, host, samples, host.equals(job.hosts().getLast()) ? count / 3 : Long.MAX_VALUE);
        }
      }
    }
  }

  private void write(RemoteWrite out, Host host, long[] samples, long spike) {
    long[] times = Arrays.stream(samples).map(i -> job.start() * 1000 + i * STEP + 7000).toArray();
    Map<String, String> labels =
        Map.of(
            "cluster",
            job.cluster(),
            "instance",
            host.name() + ":9306",
            "jobid",
            Long.toString(job.id()));
    Map.<String, LongToDoubleFunction>of(
            "cgroup_cpus", _ -> job.cpusPerNode(),
            "cgroup_cpu_total_seconds",
                i -> ((double) i + (i >= spike ? PEAK_CORES - 1 : 0)) * STEP / 1000,
            "cgroup_memory_total_bytes", _ -> 2 * PEAK_BYTES,
            "cgroup_memory_rss_bytes", i -> i == spike ? PEAK_BYTES : PEAK_BYTES / 8)
        .forEach(
            (name, value) ->
                out.add(name, labels, times, Arrays.stream(samples).mapToDouble(value).toArray()));
  }

  /** The highest value of each plot in an answer of the series route, by the plot's key. */
  public static Map<String, Double> peaks(Json series) {
    return series.at("plots").elements().stream()
        .collect(
            Collectors.toMap(
                plot -> plot.at("key").text().orElseThrow(),
                plot ->
                    plot.at("lines").elements().stream()
                        .flatMap(line -> line.at("values").elements().stream())
                        .flatMapToDouble(value -> value.number().stream())
                        .max()
                        .orElse(0)));
  }
}
