package jobstats.core.prometheus;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.series.Attribution;
import jobstats.core.series.Exporter;
import jobstats.core.series.Quantity;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/** The raw samples of one exporter, as tracks. */
final class ExporterSource implements Source {
  /** An exporter without a job label answers for all of a node's GPUs. */
  private static final int GPUS_PER_NODE = 8;

  private final Metrics prometheus;
  private final PrometheusConfig config;
  private final Exporter exporter;
  private final List<String> names;
  private final int seriesPerDevice;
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
        Stream.concat(exporter.metricNames(needed).stream(), exporter.ownerMetric().stream())
            .toList();
    this.seriesPerDevice = Math.ceilDiv(names.size(), exporter.prefixes().size());
    this.attribution =
        new Attribution(exporter, wanted, config.nodeNames(), config.samplingPeriod());
    this.sink = sink;
  }

  @Override
  public long samples(List<Job> jobs) {
    long period = config.samplingPeriod().toMillis();
    if (exporter.ownerMetric().isPresent()) {
      return jobs.stream().flatMap(job -> job.nodes().stream()).distinct().count()
          * GPUS_PER_NODE
          * seriesPerDevice
          * (Window.around(jobs).millis() / period + 1);
    }
    long samples = 0;
    for (Job job : jobs) {
      long devices =
          Math.max(job.allocation().nodes(), exporter.watchesGpus() ? job.allocation().gpus() : 0);
      samples += devices * seriesPerDevice * (job.span() * 1000 / period + 1);
    }
    return samples;
  }

  @Override
  public int queryLength(List<Job> jobs) {
    return config.seriesOf(jobs, exporter, names).toString().length();
  }

  @Override
  public void fetch(List<Job> jobs, Window window) {
    // The scrape before a job's start shows whether its cgroup is an earlier attempt's.
    boolean starts = jobs.stream().anyMatch(job -> job.start() * 1000 >= window.first());
    long lookBack =
        starts && exporter.watchesNodes() ? config.samplingPeriod().toMillis() * 3 / 2 : 0;
    Window asked = new Window(window.first() - lookBack, window.last());
    attribution.attribute(
        prometheus.samples(config.seriesOf(jobs, exporter, names), asked), jobs, window, sink);
  }
}
