package jobstats.core.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.Source;
import jobstats.core.series.Exact;
import jobstats.core.series.Place;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;
import jobstats.core.summary.Tally;

/** The last values that jobstats-node has served of some jobs. A site without it has none. */
final class ExactSource implements Source {
  private static final Map<String, Exact> BY_NAME =
      Stream.of(Exact.values()).collect(Collectors.toMap(Exact::metric, what -> what));

  private final Metrics prometheus;
  private final PrometheusConfig config;
  private final Map<Job, Tally> tallies;

  ExactSource(Metrics prometheus, Map<Job, Tally> tallies) {
    this.prometheus = prometheus;
    this.config = prometheus.config();
    this.tallies = tallies;
  }

  /** The answer has one value of each series, which takes the room of some tens of samples. */
  @Override
  public long samples(List<Job> jobs) {
    long devices =
        jobs.stream()
            .mapToLong(job -> (long) job.allocation().nodes() + job.allocation().gpus())
            .sum();
    return jobs.size() == 1 ? 1 : devices * BY_NAME.size() * 10;
  }

  @Override
  public int queryLength(List<Job> jobs) {
    return selector(jobs).toString().length() + 50;
  }

  @Override
  public void fetch(List<Job> jobs, Window window) {
    Map<String, List<Job>> byId = new HashMap<>();
    jobs.forEach(
        job -> job.ids().forEach(id -> byId.computeIfAbsent(id, _ -> new ArrayList<>()).add(job)));
    for (Series series : last(selector(jobs), window)) {
      Exact what = BY_NAME.get(series.name());
      String since = series.label(Exact.SINCE_LABEL);
      if (what != null && since.matches("\\d{1,15}") && !series.samples().isEmpty()) {
        Place place =
            new Place(
                config.nodeNames().of(series, config.nodeNames().label()),
                series.label(Exact.GPU_LABEL));
        for (Job job : byId.getOrDefault(series.label(Exact.JOB_LABEL), List.of())) {
          Objects.requireNonNull(tallies.get(job))
              .exact()
              .add(place, Long.parseLong(since), what, series.samples().value(0));
        }
      }
    }
  }

  /**
   * Those of {@code jobs}, which have no values, whose first node runs jobstats-node and has not
   * been scraped since they ended. Only the newest can be such.
   */
  Set<Job> unscraped(List<Job> jobs) {
    long newest = jobs.stream().mapToLong(Job::end).max().orElse(0);
    long look = 3 * config.samplingPeriod().toSeconds() + config.settle().toSeconds();
    Set<Job> early = new HashSet<>();
    jobs.stream()
        .filter(job -> job.end() >= newest - look && !job.nodes().isEmpty())
        .collect(Collectors.groupingBy(Job::cluster))
        .forEach(
            (cluster, own) -> {
              Set<String> nodes =
                  own.stream().map(job -> job.nodes().getFirst()).collect(Collectors.toSet());
              Selector clocks = config.within(cluster, Selector.named(List.of(Exact.NODE_TIME)));
              Map<String, Double> scraped = new HashMap<>();
              for (Series series :
                  last(
                      nodes.size() > 200
                          ? clocks
                          : clocks.matches(
                              config.nodeNames().label(), config.nodeNames().regex(nodes)),
                      new Window((newest - look) * 1000, newest * 1000))) {
                String node =
                    HostList.shortName(config.nodeNames().of(series, config.nodeNames().label()));
                scraped.merge(node, series.samples().peak(), Math::max);
              }
              own.stream()
                  .filter(
                      job ->
                          scraped.getOrDefault(
                                  HostList.shortName(job.nodes().getFirst()), Double.MAX_VALUE)
                              < (double) (job.end() + 2))
                  .forEach(early::add);
            });
    return early;
  }

  /** The last value of each series, from the window or from the scrapes after it. */
  private List<Series> last(Selector selector, Window window) {
    long end = window.last() / 1000 + Exact.LINGER.toSeconds();
    return prometheus.query(
        "last_over_time(" + selector + "[" + (end - window.first() / 1000 + 1) + "s])", end);
  }

  private Selector selector(List<Job> jobs) {
    return config
        .within(
            jobs.getFirst().cluster(),
            new Selector(List.of()).matches("__name__", "jobstats_job_.+"))
        .oneOf(Exact.JOB_LABEL, Job.ids(jobs));
  }
}
