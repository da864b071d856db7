package jobstats.energy.job;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.Source;
import jobstats.core.series.Attribution;
import jobstats.core.series.Exporter;
import jobstats.core.series.Ownership;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.series.Track;
import jobstats.core.series.Window;

/**
 * Queries by node, which see all jobs on it. {@link Fetch} plans in jobs, so each stretch in which
 * a node runs jobs of the batch goes to it as a job of its own.
 */
abstract class NodeSource implements Source {
  /** One more query costs about as much as this many needless periods of one node. */
  private static final long QUERY_COST = 700;

  /** About as many series as a shared node has. */
  private static final int SERIES_PER_NODE = 40;

  final Metrics prometheus;
  final PrometheusConfig config;
  final long period;
  private final Map<Job, List<PowerProfile>> stretches = new LinkedHashMap<>();

  private record ClusterNode(String cluster, String node) {}

  /** What a query's window holds of one stretch, from {@code from} up to {@code to}. */
  record Visit(String node, long from, long to, List<PowerProfile> profiles) {
    Intervals grid(long period) {
      return Intervals.over(new Window(from, to - 1), period);
    }

    Optional<PowerSplit.Portion> share(PowerSplit split, String user, Job job) {
      return split.share(user, Math.max(from, job.start() * 1000), Math.min(to, job.end() * 1000));
    }

    /** The share of the series that carry the job's id. */
    Optional<PowerSplit.Portion> share(PowerSplit split, Job job) {
      return job.sluid()
          .flatMap(id -> share(split, id, job))
          .or(() -> share(split, Long.toString(job.rawId()), job));
    }
  }

  NodeSource(Metrics prometheus, Collection<PowerProfile> profiles) {
    this.prometheus = prometheus;
    this.config = prometheus.config();
    this.period = config.samplingPeriod().toMillis();
    Map<ClusterNode, List<PowerProfile>> byNode = new LinkedHashMap<>();
    List<PowerProfile> byStart = new ArrayList<>(profiles);
    byStart.sort(Comparator.comparingLong(profile -> profile.job().start()));
    for (PowerProfile profile : byStart) {
      for (String node : new LinkedHashSet<>(profile.job().nodes())) {
        byNode
            .computeIfAbsent(new ClusterNode(profile.job().cluster(), node), _ -> new ArrayList<>())
            .add(profile);
      }
    }
    byNode.forEach(this::addStretches);
  }

  /** Asks for {@code window} on the visits' nodes, and books nothing unless all went well. */
  abstract void fetch(String cluster, List<Visit> visits, Window window);

  /** Plans the queries. Stretches share one only if little is then fetched in vain. */
  final void plan(Fetch fetch) {
    List<Job> group = new ArrayList<>();
    Set<String> nodes = new HashSet<>();
    Window span = new Window(0, 0);
    long needed = 0;
    for (Job stretch :
        stretches.keySet().stream()
            .sorted(
                Comparator.comparingInt((Job job) -> Long.numberOfLeadingZeros(job.span()) / 2)
                    .thenComparingLong(Job::end))
            .toList()) {
      Window own = padded(Window.of(stretch));
      nodes.add(stretch.nodeList());
      if (!group.isEmpty()
          && nodes.size() * span.span(own).millis()
              > (needed + own.millis()) * 9 / 8 + QUERY_COST * period) {
        fetch.from(this, List.copyOf(group));
        group.clear();
        nodes.retainAll(Set.of(stretch.nodeList()));
        needed = 0;
      }
      span = group.isEmpty() ? own : span.span(own);
      needed += own.millis();
      group.add(stretch);
    }
    fetch.from(this, group);
  }

  /** The failures of {@link Fetch#run}, by the real jobs that they concern. */
  final Map<Job, Failure> blame(Map<Job, Failure> failures) {
    Map<Job, Failure> byJob = new HashMap<>();
    failures.forEach(
        (stretch, failure) ->
            stretches
                .getOrDefault(stretch, List.of())
                .forEach(profile -> byJob.put(profile.job(), failure)));
    return byJob;
  }

  @Override
  public final long samples(List<Job> jobs) {
    return jobs.stream().map(Job::nodeList).distinct().count()
        * SERIES_PER_NODE
        * (Window.around(jobs).millis() / period + 1);
  }

  @Override
  public final int queryLength(List<Job> jobs) {
    Set<String> nodes = jobs.stream().map(Job::nodeList).collect(Collectors.toSet());
    return 500 + 2 * config.nodeNames().regex(nodes).length();
  }

  @Override
  public final void fetch(List<Job> jobs, Window window) {
    List<Visit> visits =
        jobs.stream()
            .map(
                job ->
                    new Visit(
                        job.nodeList(),
                        Math.max(window.first(), job.start() * 1000),
                        Math.min(window.last() + 1, job.end() * 1000),
                        stretches.getOrDefault(job, List.of())))
            .filter(visit -> visit.from() < visit.to())
            .toList();
    if (!visits.isEmpty()) {
      fetch(jobs.getFirst().cluster(), visits, padded(window));
    }
  }

  /** Series that are the nodes' own, and no job's. */
  final Selector on(String cluster, List<Visit> visits, Selector selector) {
    return config.within(cluster, selector).matches(config.nodeNames().label(), regex(visits));
  }

  /**
   * The tracks of every job on the visits' nodes, by short node name, from each node's first
   * exporter that has {@code needed}. A track's job has only its label.
   */
  final Map<String, List<Track>> everyone(
      String cluster, List<Visit> visits, Window window, Quantity needed, Quantity besides) {
    Map<String, List<Track>> byNode = new HashMap<>();
    for (Exporter exporter : config.exporters()) {
      if (exporter.metrics().containsKey(needed)) {
        everyone(cluster, visits, window, exporter, EnumSet.of(needed, besides))
            .forEach(byNode::putIfAbsent);
      }
    }
    return byNode;
  }

  private String regex(List<Visit> visits) {
    return config.nodeNames().regex(visits.stream().map(Visit::node).collect(Collectors.toSet()));
  }

  private Map<String, List<Track>> everyone(
      String cluster, List<Visit> visits, Window window, Exporter exporter, Set<Quantity> wanted) {
    Selector selector =
        config
            .seriesOf(cluster, exporter, exporter.metricNames(wanted))
            .matches(exporter.nodeLabel(config.nodeNames()), regex(visits));
    List<Series> answer = prometheus.samples(selector, window);
    // Series without a job's id are all one user's, whose name is empty.
    Ownership.Labelled label =
        exporter.ownership() instanceof Ownership.Labelled own ? own : new Ownership.Label("");
    List<Job> users =
        answer.stream()
            .map(label::idOf)
            .distinct()
            .map(id -> standIn(cluster, id, window.first() / 1000, window.last() / 1000 + 1, ""))
            .toList();

    Map<String, List<Track>> byNode = new HashMap<>();
    new Attribution(
            exporter.tiedBy(exporter.name(), label),
            wanted,
            config.nodeNames(),
            config.samplingPeriod())
        .attribute(
            answer,
            users,
            window,
            track ->
                byNode
                    .computeIfAbsent(
                        HostList.shortName(track.place().node()), _ -> new ArrayList<>())
                    .add(track));
    return byNode;
  }

  private void addStretches(ClusterNode place, List<PowerProfile> byStart) {
    int first = 0;
    long end = 0;
    for (int i = 0; i < byStart.size(); i++) {
      end = Math.max(end, byStart.get(i).job().end());
      if (i + 1 == byStart.size()
          || (byStart.get(i + 1).job().start() - end) * 1000 > 2 * Intervals.REACH * period) {
        stretches.put(
            standIn(
                place.cluster(),
                getClass().getName(),
                byStart.get(first).job().start(),
                end,
                place.node()),
            byStart.subList(first, i + 1));
        first = i + 1;
      }
    }
  }

  private Window padded(Window window) {
    return new Window(
        window.first() - Intervals.REACH * period, window.last() + Intervals.REACH * period);
  }

  private static Job standIn(String cluster, String id, long start, long end, String node) {
    return new Job(
        cluster,
        -1,
        id,
        Optional.of(id),
        start,
        end,
        0,
        false,
        true,
        new Allocation(1, 0, OptionalDouble.empty(), 0, Map.of(), false),
        node);
  }
}
