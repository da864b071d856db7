package jobstats.core.prometheus;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.series.Attribution;
import jobstats.core.series.Exporter;
import jobstats.core.series.GpuMetric;
import jobstats.core.series.Ownership;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/** The raw samples of one exporter, as tracks. */
final class ExporterSource implements Source {
  /** An exporter without a job label answers for all of a node's GPUs. */
  private static final int GPUS_PER_NODE = 8;

  /** What a series takes of an answer's room at the least: its labels, and a few samples. */
  private static final int SERIES_ROOM = 40;

  private final Metrics prometheus;
  private final PrometheusConfig config;
  private final Exporter exporter;
  private final List<String> names;
  private final int seriesPerNode;
  private final int seriesPerGpu;
  private final Reader reader;

  private interface Reader {
    void read(List<Series> answer, List<Job> jobs, Window window);
  }

  static Source of(
      Metrics prometheus, Exporter exporter, Set<Quantity> wanted, Consumer<Track> sink) {
    Attribution attribution = attribution(prometheus, exporter, wanted);
    return new ExporterSource(
        prometheus,
        exporter,
        wanted,
        (answer, jobs, window) -> attribution.attribute(answer, jobs, window, sink));
  }

  /**
   * All of {@code prometheus.gpu_metrics} in one query, each tied to jobs as the exporter's load
   * is.
   */
  static Source ofDetails(
      Metrics prometheus, Exporter exporter, BiConsumer<GpuMetric, Track> sink) {
    Map<String, List<GpuMetric>> byName =
        prometheus.config().gpuMetrics().stream().collect(Collectors.groupingBy(GpuMetric::metric));
    Set<Quantity> wanted = Set.of(Quantity.GPU_DETAIL);
    Reader reader =
        (answer, jobs, window) ->
            byName.forEach(
                (name, metrics) -> {
                  // The series that name the owners are needed for every metric.
                  List<Series> own = new ArrayList<>();
                  for (Series series : answer) {
                    if (series.name().equals(name)) {
                      own.add(
                          new Series(
                              name,
                              series.labels(),
                              series.samples().scaled(1, exporter.most(name))));
                    } else if (!byName.containsKey(series.name())) {
                      own.add(series);
                    }
                  }
                  attribution(prometheus, exporter.ofDetails(List.of(name)), wanted)
                      .attribute(
                          own,
                          jobs,
                          window,
                          track -> metrics.forEach(metric -> sink.accept(metric, track)));
                });
    return new ExporterSource(prometheus, exporter.ofDetails(byName.keySet()), wanted, reader);
  }

  private static Attribution attribution(
      Metrics prometheus, Exporter exporter, Set<Quantity> wanted) {
    return new Attribution(
        exporter, wanted, prometheus.config().nodeNames(), prometheus.config().samplingPeriod());
  }

  private ExporterSource(
      Metrics prometheus, Exporter exporter, Set<Quantity> wanted, Reader reader) {
    this.prometheus = prometheus;
    this.config = prometheus.config();
    this.exporter = exporter;
    Set<Quantity> needed = EnumSet.copyOf(wanted);
    if (wanted.stream().anyMatch(quantity -> !quantity.ofGpu())) {
      needed.add(Quantity.CPU_SECONDS);
    }
    this.names =
        Stream.concat(
                exporter.metricNames(needed).stream(),
                exporter.ownership() instanceof Ownership.Value(String metric)
                    ? Stream.of(metric)
                    : Stream.empty())
            .toList();
    this.seriesPerNode =
        exporter
                .metricNames(
                    needed.stream()
                        .filter(quantity -> !quantity.ofGpu())
                        .collect(Collectors.toSet()))
                .size()
            / exporter.prefixes().size();
    this.seriesPerGpu = Math.ceilDiv(names.size(), exporter.prefixes().size()) - seriesPerNode;
    this.reader = reader;
  }

  @Override
  public long samples(List<Job> jobs) {
    long period = config.samplingPeriod().toMillis();
    long samples = 0;
    for (Job job : jobs) {
      samples += series(job) * (job.span() * 1000 / period + 1);
    }
    if (exporter.ownership() instanceof Ownership.Labelled) {
      return samples;
    }
    return jobs.stream().flatMap(job -> job.nodes().stream()).distinct().count()
        * GPUS_PER_NODE
        * seriesPerGpu
        * (Window.around(jobs).millis() / period + 1);
  }

  /** A failure past the limit, as no slice of the job's time would fit into an answer. */
  private long series(Job job) {
    Allocation held = job.allocation();
    long series =
        (long) held.nodes() * seriesPerNode
            + (exporter.sumOver().isEmpty() || seriesPerNode == 0 ? 0 : held.cpus())
            + (long) Math.max(held.nodes(), held.gpus()) * seriesPerGpu;
    if (series > config.mostSamples() / SERIES_ROOM) {
      throw new Failure(
          "%s is too wide to read: it has about %s series of the exporter %s, and the limit is %s. The site can raise it with prometheus.sample_budget."
              .formatted(
                  job, series, Printable.of(exporter.name()), config.mostSamples() / SERIES_ROOM));
    }
    return series;
  }

  @Override
  public int queryLength(List<Job> jobs) {
    return config.seriesOf(jobs, exporter, names).toString().length();
  }

  @Override
  public void fetch(List<Job> jobs, Window window) {
    reader.read(answer(jobs, window), jobs, window);
  }

  private List<Series> answer(List<Job> jobs, Window window) {
    // The scrape before a job's start shows whether its cgroup is an earlier attempt's.
    boolean starts = jobs.stream().anyMatch(job -> job.start() * 1000 >= window.first());
    long lookBack = starts && seriesPerNode > 0 ? config.samplingPeriod().toMillis() * 3 / 2 : 0;
    Window asked = new Window(window.first() - lookBack, window.last());
    String cluster = jobs.getFirst().cluster();
    List<Series> answer = new ArrayList<>();
    if (exporter.ownership() instanceof Ownership.Flag(String metric, Ownership.Label label)) {
      Selector flags = config.within(cluster, Selector.named(List.of(metric)));
      answer.addAll(
          prometheus.samples(label.narrow(flags, Job.ids(jobs)).orIfTooLong(flags), asked));
      if (answer.isEmpty()) {
        return answer;
      }
    }
    Selector all = config.seriesOf(cluster, exporter, names);
    answer.addAll(
        prometheus.samples(config.seriesOf(jobs, exporter, names).orIfTooLong(all), asked));
    return answer;
  }
}
