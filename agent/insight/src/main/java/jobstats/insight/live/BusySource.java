package jobstats.insight.live;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.Source;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Place;
import jobstats.core.series.Samples;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;

/**
 * The work that only jobstats-node sees: between two scrapes, and on GPUs that are not counted as
 * the job's. A site without it has none.
 */
final class BusySource implements Source {
  private final Metrics prometheus;
  private final PrometheusConfig config;
  private final Map<Job, JobTrace> traces;

  BusySource(Metrics prometheus, Map<Job, JobTrace> traces) {
    this.prometheus = prometheus;
    this.config = prometheus.config();
    this.traces = traces;
  }

  @Override
  public long samples(List<Job> jobs) {
    long period = config.samplingPeriod().toMillis();
    return jobs.stream()
        .mapToLong(job -> job.allocation().gpus() * (job.span() * 1000 / period + 4))
        .sum();
  }

  @Override
  public int queryLength(List<Job> jobs) {
    return all(jobs).oneOf(NodeMetric.JOB_LABEL, Job.ids(jobs)).toString().length();
  }

  @Override
  public void fetch(List<Job> jobs, Window window) {
    // A rise needs the sample before it.
    long lead = Samples.longestGap(config.samplingPeriod().toMillis());
    Selector selector = all(jobs).oneOf(NodeMetric.JOB_LABEL, Job.ids(jobs)).orIfTooLong(all(jobs));
    Map<String, List<Series>> byId =
        prometheus.samples(selector, new Window(window.first() - lead, window.last())).stream()
            .collect(Collectors.groupingBy(series -> series.label(NodeMetric.JOB_LABEL)));

    for (Job job : jobs) {
      for (String id : job.ids()) {
        for (Series series : byId.getOrDefault(id, List.of())) {
          add(job, series, lead);
        }
      }
    }
  }

  private void add(Job job, Series series, long lead) {
    JobTrace trace = Objects.requireNonNull(traces.get(job));
    if (series.name().equals(NodeMetric.OTHER_GPU_LOAD)) {
      trace.addOtherLoad(series.samples().between(job.start() * 1000, job.end() * 1000));
    } else {
      String node = config.nodeNames().of(series, config.nodeNames().label());
      trace.addBusySeconds(
          new Place(node, series.label(NodeMetric.GPU_LABEL)),
          series.samples().between(job.start() * 1000 - lead, job.end() * 1000));
    }
  }

  private Selector all(List<Job> jobs) {
    return config.within(
        jobs.getFirst().cluster(),
        Selector.named(List.of(NodeMetric.GPU_BUSY.metric(), NodeMetric.OTHER_GPU_LOAD)));
  }
}
