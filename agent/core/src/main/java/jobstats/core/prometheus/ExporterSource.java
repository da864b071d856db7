package jobstats.core.prometheus;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.series.Attribution;
import jobstats.core.series.Exporter;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/** The raw samples of one exporter, as tracks. */
final class ExporterSource implements Source {
  /** An exporter without a job label answers for all of a node's GPUs. */
  private static final int GPUS_PER_NODE = 8;

  /** A job on more nodes than fit in a query is looked for on all nodes. */
  private static final int MAX_NODE_REGEX = 14_000;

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
    this.names =
        Stream.concat(exporter.metricNames(wanted).stream(), exporter.ownerMetric().stream())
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
      return (long) nodes(jobs).size()
          * GPUS_PER_NODE
          * seriesPerDevice
          * (Window.around(jobs).millis() / period + 1);
    }
    long samples = 0;
    for (Job job : jobs) {
      long devices =
          Math.max(job.allocation().nodes(), exporter.watchesGpus() ? job.allocation().gpus() : 0);
      samples += devices * seriesPerDevice * (job.seconds() * 1000 / period + 1);
    }
    return samples;
  }

  @Override
  public int queryLength(List<Job> jobs) {
    return selector(jobs).toString().length();
  }

  @Override
  public void fetch(List<Job> jobs, Window window) {
    attribution.attribute(prometheus.samples(selector(jobs), window), jobs, window, sink);
  }

  private Selector selector(List<Job> jobs) {
    Selector selector = config.within(jobs.getFirst().cluster(), Selector.named(names));
    for (Map.Entry<String, String> match : new TreeMap<>(exporter.match()).entrySet()) {
      selector = selector.is(match.getKey(), match.getValue());
    }
    if (exporter.ownerMetric().isPresent()) {
      String regex = config.nodeNames().regex(nodes(jobs));
      return jobs.size() == 1 && regex.length() > MAX_NODE_REGEX
          ? selector
          : selector.matches(exporter.nodeLabel().orElse(config.nodeNames().label()), regex);
    }
    Set<String> ids = new LinkedHashSet<>();
    for (Job job : jobs) {
      ids.add(Long.toString(job.rawId()));
      job.sluid().ifPresent(ids::add);
    }
    return selector.oneOf(exporter.jobLabel(), ids);
  }

  private static Set<String> nodes(List<Job> jobs) {
    return jobs.stream().flatMap(job -> job.nodes().stream()).collect(Collectors.toSet());
  }
}
