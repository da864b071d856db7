package jobstats.core.pipeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.Source;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Place;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;
import jobstats.core.summary.ExactTally;
import jobstats.core.summary.Tally;

/** The last values that jobstats-node has served of some jobs. A site without it has none. */
final class ExactSource implements Source {
  private static final Map<String, NodeMetric> BY_NAME =
      Stream.of(NodeMetric.values()).collect(Collectors.toMap(NodeMetric::metric, what -> what));

  private static final String ALL_NAMES = "jobstats_job_.+";
  private static final int MOST_RESTARTS = 8;
  private static final Pattern SINCE = Pattern.compile("\\d{1,15}");

  /** Most metrics are served only where they have something to say. */
  private static final int SERIES_PER_NODE = 24;

  private static final int SERIES_PER_GPU = 10;

  private final Metrics prometheus;
  private final PrometheusConfig config;
  private final Map<Job, Tally> tallies;

  ExactSource(Metrics prometheus, Map<Job, Tally> tallies) {
    this.prometheus = prometheus;
    this.config = prometheus.config();
    this.tallies = tallies;
  }

  @Override
  public long samples(List<Job> jobs) {
    return jobs.size() == 1 ? 1 : room(jobs);
  }

  /** The answer has one value of each series, which takes the room of some tens of samples. */
  private static long room(List<Job> jobs) {
    return jobs.stream()
            .mapToLong(
                job ->
                    (long) SERIES_PER_NODE * job.allocation().nodes()
                        + (long) SERIES_PER_GPU * job.allocation().gpus())
            .sum()
        * 20;
  }

  @Override
  public int queryLength(List<Job> jobs) {
    return selector(jobs, ALL_NAMES).toString().length() + 50;
  }

  @Override
  public void fetch(List<Job> jobs, Window window) {
    // The values only grow, so the jobs' ends say all, unless an exporter has restarted.
    long firstEnd = jobs.stream().mapToLong(Job::end).min().orElseThrow();
    read(
        jobs,
        new Window(
            firstEnd * 1000 - 4 * config.samplingPeriod().toMillis(), Window.around(jobs).last()));
    for (Job job : jobs) {
      ExactTally tally = Objects.requireNonNull(tallies.get(job)).exact();
      OptionalLong restart = tally.restart(Long.MAX_VALUE);
      for (int looks = 0; restart.isPresent() && looks < MOST_RESTARTS; looks++) {
        long at = restart.getAsLong();
        read(List.of(job), new Window((at - NodeMetric.LINGER.toSeconds()) * 1000, at * 1000));
        restart = tally.restart(at);
      }
    }
  }

  private void read(List<Job> jobs, Window window) {
    Map<String, List<Job>> byId = new HashMap<>();
    jobs.forEach(
        job -> job.ids().forEach(id -> byId.computeIfAbsent(id, _ -> new ArrayList<>()).add(job)));
    Collection<String> names =
        room(jobs) > config.mostSamples() / 2 ? BY_NAME.keySet() : List.of(ALL_NAMES);
    names.forEach(name -> add(last(prometheus, selector(jobs, name), window), byId));
  }

  private void add(List<Series> answer, Map<String, List<Job>> byId) {
    for (Series series : answer) {
      NodeMetric what = BY_NAME.get(series.name());
      String since = series.label(NodeMetric.SINCE_LABEL);
      if (what != null && SINCE.matcher(since).matches() && !series.samples().isEmpty()) {
        Place place =
            new Place(
                config.nodeNames().of(series, config.nodeNames().label()),
                series.label(NodeMetric.GPU_LABEL));
        for (Job job : byId.getOrDefault(series.label(NodeMetric.JOB_LABEL), List.of())) {
          Objects.requireNonNull(tallies.get(job))
              .exact()
              .add(
                  place,
                  Long.parseLong(since),
                  what,
                  part(what, series),
                  series.samples().value(0));
        }
      }
    }
  }

  private static String part(NodeMetric what, Series series) {
    return switch (what) {
      case PROGRAM_CPU -> series.label(NodeMetric.PROGRAM_LABEL);
      case READ, WRITTEN, METADATA_OPERATIONS -> series.label(NodeMetric.CHANNEL_LABEL);
      case GPU_XIDS -> series.label(NodeMetric.XID_LABEL);
      default -> "";
    };
  }

  /** The last value of each series, from the window or from the scrapes after it. */
  static List<Series> last(Metrics prometheus, Selector selector, Window window) {
    long end = window.last() / 1000 + NodeMetric.LINGER.toSeconds();
    return prometheus.query(
        "last_over_time(" + selector + "[" + (end - window.first() / 1000 + 1) + "s])", end);
  }

  private Selector selector(List<Job> jobs, String names) {
    return config
        .within(jobs.getFirst().cluster(), new Selector(List.of()).matches("__name__", names))
        .oneOf(NodeMetric.JOB_LABEL, Job.ids(jobs));
  }
}
