package jobstats.core.pipeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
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
  private static final int MOST_LOOKS_BACK = 8;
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
    // The values only grow, so most jobs' ends say all.
    long firstEnd = jobs.stream().mapToLong(Job::end).min().orElseThrow();
    read(jobs, new Window(firstEnd * 1000 - leadMillis(), Window.around(jobs).last()), all -> all);
    for (Job job : jobs) {
      if (Objects.requireNonNull(tallies.get(job)).exact().mayLackRuns()) {
        lookBack(job);
      }
    }
  }

  /** Finds the job's earlier runs by one metric, and reads the others only where those ended. */
  private void lookBack(Job job) {
    List<Job> jobs = List.of(job);
    add(last(prometheus, selector(jobs, NodeMetric.LAST_SEEN.metric()), Window.of(job)), jobs);
    long piece = Math.max(NodeMetric.LINGER.toSeconds(), job.span() / MOST_LOOKS_BACK + 1);
    for (List<ExactTally.Unread> runs :
        Objects.requireNonNull(tallies.get(job)).exact().unread().stream()
            .collect(Collectors.groupingBy(run -> (run.lastSeen() - job.start()) / piece))
            .values()) {
      LongSummaryStatistics ends =
          runs.stream().mapToLong(ExactTally.Unread::lastSeen).summaryStatistics();
      List<String> since =
          runs.stream().map(run -> Long.toString(run.sinceMillis())).distinct().toList();
      read(
          jobs,
          new Window(ends.getMin() * 1000 - leadMillis(), ends.getMax() * 1000),
          all -> all.oneOf(NodeMetric.SINCE_LABEL, since).orIfTooLong(all));
    }
  }

  /** By so much a run's last scrape may lie before the time that it is looked for at. */
  private long leadMillis() {
    return 4 * config.samplingPeriod().toMillis();
  }

  private void read(List<Job> jobs, Window window, UnaryOperator<Selector> narrowed) {
    Collection<String> names =
        room(jobs) > config.mostSamples() / 2 ? BY_NAME.keySet() : List.of(ALL_NAMES);
    names.forEach(
        name -> add(last(prometheus, narrowed.apply(selector(jobs, name)), window), jobs));
  }

  private void add(List<Series> answer, List<Job> jobs) {
    Map<String, List<Job>> byId = new HashMap<>();
    jobs.forEach(
        job -> job.ids().forEach(id -> byId.computeIfAbsent(id, _ -> new ArrayList<>()).add(job)));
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
                  what.partLabel().map(series::label).orElse(""),
                  series.samples().value(0));
        }
      }
    }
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
