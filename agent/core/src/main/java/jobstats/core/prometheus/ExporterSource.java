package jobstats.core.prometheus;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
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
  private final Attribution attribution;
  private final Consumer<Track> sink;

  ExporterSource(
      Metrics prometheus, Exporter exporter, Set<Quantity> wanted, Consumer<Track> sink) {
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
    this.attribution =
        new Attribution(exporter, wanted, config.nodeNames(), config.samplingPeriod());
    this.sink = sink;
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
        return;
      }
    }
    Selector all = config.seriesOf(cluster, exporter, names);
    answer.addAll(
        prometheus.samples(config.seriesOf(jobs, exporter, names).orIfTooLong(all), asked));
    attribution.attribute(answer, jobs, window, sink);
  }
}
