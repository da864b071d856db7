package jobstats.insight.timeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Samples;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Window;

/**
 * Asks for the counters of a job's nodes: every sample if they are few, and else one for each step.
 */
record NodeCounters(Metrics prometheus, Job job) {
  private static final int SERIES_PER_NODE = 16;
  private static final int NODES_PER_QUERY = 100;
  private static final long MOST_RAW_SAMPLES = 100_000;

  /** Over all nodes. A wider job gets fewer steps. */
  private static final long MOST_SAMPLES = 1_000_000;

  private static final int LEAST_STEPS = 10;

  TrafficTimeline timeline(int points, Optional<String> node) {
    PrometheusConfig config = prometheus.config();
    List<String> targets = config.readsExactValues() ? targets(node) : List.of();
    long period = Math.max(1, config.samplingPeriod().toSeconds());
    long series = (long) SERIES_PER_NODE * Math.max(1, targets.size());
    long scrapes = job.span() / period;
    int size =
        Math.clamp(Math.min(scrapes, Math.max(LEAST_STEPS, MOST_SAMPLES / series)), 1, points);
    long every = series * scrapes <= MOST_RAW_SAMPLES ? 1 : Math.max(1, scrapes / size);
    int batch =
        Math.clamp(
            config.sampleBudget() / (SERIES_PER_NODE * (scrapes / every + 30)), 1, NODES_PER_QUERY);
    TrafficTimeline timeline = new TrafficTimeline(job, size);
    for (int first = 0; first < targets.size(); first += batch) {
      List<String> some = targets.subList(first, Math.min(targets.size(), first + batch));
      add(
          timeline,
          every == 1 ? raw(some) : thinned(some, every * period, period),
          every * period * 1000);
    }
    return timeline;
  }

  /** The values of the node label under which jobstats-node has served the job. */
  private List<String> targets(Optional<String> node) {
    PrometheusConfig config = prometheus.config();
    NodeNames names = config.nodeNames();
    Selector own =
        config
            .within(job.cluster(), Selector.named(List.of(NodeMetric.WATCHED.metric())))
            .oneOf(NodeMetric.JOB_LABEL, job.ids());
    Map<String, String> nodes = new TreeMap<>();
    for (Series one :
        prometheus.query(
            "count by (%s) (last_over_time(%s[%ss]))".formatted(names.label(), own, job.span() + 1),
            job.end())) {
      nodes.put(one.label(names.label()), HostList.shortName(names.of(one, names.label())));
    }
    // An earlier attempt's series linger on its nodes. Targets may also go by address.
    Set<String> held = job.shortNodes();
    if (nodes.values().stream().anyMatch(held::contains)) {
      nodes.values().retainAll(held);
    }
    nodes.values().removeIf(name -> node.isPresent() && !HostList.sameHost(node.get(), name));
    return nodes.keySet().stream().filter(target -> !target.isEmpty()).toList();
  }

  private List<Series> raw(List<String> targets) {
    List<String> metrics =
        Stream.concat(Flow.metrics().stream(), Stream.of(NodeMetric.NODE_JOBS)).toList();
    return within(Window.of(job), prometheus.samples(selector(metrics, targets), Window.of(job)));
  }

  /** A step's count of jobs is its highest, so that a short neighbour shows. */
  private List<Series> thinned(List<String> targets, long step, long period) {
    String steps = "[%ss:%ss]".formatted(job.span(), step);
    long look = 2 * period;
    List<Series> answer =
        new ArrayList<>(
            prometheus.query(
                "last_over_time(%s[%ss])%s"
                    .formatted(selector(Flow.metrics(), targets), look, steps),
                job.end()));
    for (Series jobs :
        prometheus.query(
            "max_over_time(%s[%ss])%s"
                .formatted(selector(List.of(NodeMetric.NODE_JOBS), targets), step + look, steps),
            job.end())) {
      answer.add(new Series(NodeMetric.NODE_JOBS, jobs.labels(), jobs.samples()));
    }
    return within(new Window((job.start() + look) * 1000, job.end() * 1000), answer);
  }

  private static List<Series> within(Window window, List<Series> answer) {
    return answer.stream()
        .map(
            one ->
                new Series(
                    one.name(), one.labels(), one.samples().between(window.first(), window.last())))
        .toList();
  }

  private Selector selector(List<String> metrics, List<String> targets) {
    PrometheusConfig config = prometheus.config();
    return config
        .within(job.cluster(), Selector.named(metrics))
        .oneOf(config.nodeNames().label(), targets);
  }

  private void add(TrafficTimeline timeline, List<Series> answer, long stepMillis) {
    NodeNames names = prometheus.config().nodeNames();
    Map<String, List<Series>> byNode =
        answer.stream().collect(Collectors.groupingBy(one -> names.of(one, names.label())));
    for (List<Series> ofNode : byNode.values()) {
      List<Samples> jobs = new ArrayList<>();
      Map<Flow, Samples> counters = new HashMap<>();
      for (Series one : ofNode) {
        if (one.name().equals(NodeMetric.NODE_JOBS)) {
          jobs.add(one.samples());
        }
        // Of two replicas' copies, the longer leads.
        Flow.of(one)
            .ifPresent(
                flow ->
                    counters.merge(
                        flow, one.samples(), (a, b) -> Samples.merged(List.of(a, b), stepMillis)));
      }
      timeline.add(Samples.merged(jobs, 0), counters, Samples.longestGap(stepMillis));
    }
  }
}
