package jobstats.core.pipeline;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;

/** When jobstats-node was really last scraped, whatever sampling period is configured. */
record LastScrapes(Metrics prometheus) {
  /** The exporter notices a job's end within so many seconds. */
  private static final long NOTICE_SECONDS = 2;

  private static final int MAX_NODES_NAMED = 200;

  /**
   * For each job that jobstats-node may have seen, whether all its nodes were scraped after its
   * end. Jobs that ended long before the newest are left out, as their scrapes will not come any
   * more.
   */
  Map<Job, Boolean> scrapedSinceEnd(List<Job> jobs) {
    long newest = jobs.stream().mapToLong(Job::end).max().orElse(0);
    Map<Job, Boolean> scraped = new HashMap<>();
    jobs.stream()
        .filter(job -> job.end() >= newest - lookBack())
        .collect(Collectors.groupingBy(Job::cluster))
        .values()
        .forEach(ofCluster -> scraped.putAll(inOneCluster(ofCluster, newest)));
    return scraped;
  }

  private Map<Job, Boolean> inOneCluster(List<Job> jobs, long newest) {
    PrometheusConfig config = prometheus.config();
    long oldest = jobs.stream().mapToLong(Job::end).min().orElseThrow();
    Window window = new Window((oldest - lookBack()) * 1000, newest * 1000);
    Set<String> nodes = new HashSet<>();
    jobs.forEach(job -> nodes.addAll(job.nodes()));
    Selector all =
        config.within(jobs.getFirst().cluster(), Selector.named(List.of(NodeMetric.NODE_TIME)));
    Map<String, Double> clocks =
        nodes.size() > MAX_NODES_NAMED
            ? Map.of()
            : clocks(
                all.matches(config.nodeNames().label(), config.nodeNames().regex(nodes)), window);
    if (anyWithout(jobs, clocks)) {
      clocks = clocks(all, window);
    }
    Map<Job, Boolean> scraped = new HashMap<>();
    for (Job job : jobs) {
      // Targets may go by address, or as localhost. Then any of them can be the job's node.
      List<Double> own = own(job, clocks);
      Collection<Double> times = own.isEmpty() ? live(clocks.values(), job) : own;
      if (!times.isEmpty()) {
        scraped.put(
            job, times.stream().allMatch(time -> time >= (double) (job.end() + NOTICE_SECONDS)));
      }
    }
    return scraped;
  }

  /** Each node's own time at its last scrape, by short name. */
  private Map<String, Double> clocks(Selector selector, Window window) {
    NodeNames names = prometheus.config().nodeNames();
    Map<String, Double> clocks = new HashMap<>();
    for (Series series : ExactSource.last(prometheus, selector, window)) {
      String node = HostList.shortName(names.of(series, names.label()));
      clocks.merge(node, series.samples().peak(), Math::max);
    }
    return clocks;
  }

  private static boolean anyWithout(List<Job> jobs, Map<String, Double> clocks) {
    return jobs.stream().anyMatch(job -> own(job, clocks).isEmpty());
  }

  private static List<Double> own(Job job, Map<String, Double> clocks) {
    return job.shortNodes().stream().map(clocks::get).filter(Objects::nonNull).toList();
  }

  /** Without the nodes that had been down for long when the job ended. */
  private List<Double> live(Collection<Double> times, Job job) {
    return times.stream().filter(time -> time >= (double) (job.end() - lookBack())).toList();
  }

  /**
   * In seconds. It exceeds any scrape interval that suits Prometheus, which is 2 minutes at most.
   */
  private long lookBack() {
    PrometheusConfig config = prometheus.config();
    return 3 * config.samplingPeriod().toSeconds() + Math.max(120, config.settle().toSeconds());
  }
}
