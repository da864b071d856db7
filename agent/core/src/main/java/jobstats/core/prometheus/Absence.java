package jobstats.core.prometheus;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.series.Exporter;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Ownership;
import jobstats.core.series.Quantity;
import jobstats.core.series.Selector;

/**
 * Finds out why Prometheus has nothing for a job or a cluster. It asks about a dozen small queries,
 * so it is for a job that someone asked about, and not for each job of a batch.
 */
public final class Absence {
  /** How much of a job's end is looked at, in seconds. */
  static final long JOB_LOOK = 3600;

  /** The same, for questions about all jobs' series. */
  private static final long STORE_LOOK = 600;

  /** Data this many days before a silence shows that the silence is not the end of retention. */
  private static final List<Integer> DAYS_BEFORE = List.of(1, 7);

  private static final Set<Quantity> ALWAYS_SERVED =
      Set.of(Quantity.CPU_SECONDS, Quantity.GPU_MEMORY_USED);

  private final Metrics prometheus;
  private final PrometheusConfig config;

  /** Series that carry a job's id, with their value of the cluster label and their node. */
  public record Sighting(Exporter exporter, String cluster, String node) {}

  public Absence(Metrics prometheus) {
    this.prometheus = prometheus;
    this.config = prometheus.config();
  }

  /** Sentences that may follow "no data for job 7: ", safe to print. It never fails. */
  public String of(Job job, Instant now) {
    try {
      return misfiled(job).orElseGet(() -> missing(job, now.getEpochSecond()));
    } catch (Failure e) {
      return Failure.reason(e);
    }
  }

  /** Where the job's id is in its last hour: in any exporter's series, of any cluster. */
  public List<Sighting> sightings(Job job) {
    return known().stream()
        .flatMap(exporter -> sightings(exporter, ofJob(exporter, job), job.end()).stream())
        .toList();
  }

  /** Whether the sighting has the label value that the configuration expects of the job. */
  public boolean inCluster(Sighting sighting, Job job) {
    return config.clusterLabel().isEmpty()
        || sighting.cluster().equals(config.labelValue(job.cluster()));
  }

  /** The exporters that have a description, and those that CEEMS's flags tie to jobs. */
  private List<Exporter> known() {
    return Stream.concat(config.available().stream(), config.exporters().stream())
        .distinct()
        .toList();
  }

  private String ofJob(Exporter exporter, Job job) {
    String range = "[" + Math.clamp(job.span(), 1, JOB_LOOK) + "s])";
    Selector named = Selector.named(exporter.metricNames(Quantity.SUMMARISED));
    return switch (exporter.ownership()) {
      case Ownership.Labelled label -> "last_over_time(" + label.narrow(named, job.ids()) + range;
      case Ownership.Value(String metric) ->
          "max_over_time(" + Selector.named(List.of(metric)) + range + " == " + job.rawId();
      // The flags, if the exporter has any series on the job's nodes.
      case Ownership.Flag(String metric, Ownership.Label label) ->
          "last_over_time(%s%s and on () count(last_over_time(%s%s)"
              .formatted(
                  label.narrow(Selector.named(List.of(metric)), job.ids()),
                  range,
                  config.seriesOf(
                      List.of(job), exporter, exporter.metricNames(Quantity.SUMMARISED)),
                  range);
    };
  }

  /**
   * Why nothing shows that Prometheus knows the cluster of {@code jobs}, if nothing does. Proof is
   * a present series of an enabled exporter that has the cluster's label and names one of their
   * nodes. {@code up} is none, as it does not say which exporter answered.
   */
  public Optional<String> unknownCluster(List<Job> jobs, Instant now) {
    String cluster = jobs.getFirst().cluster();
    Set<String> nodes = new HashSet<>();
    jobs.forEach(job -> nodes.addAll(job.shortNodes()));
    SortedSet<String> values = new TreeSet<>();
    for (Exporter exporter : config.exporters()) {
      presentSightings(exporter, now).stream()
          .filter(sighting -> nodes.contains(HostList.shortName(sighting.node())))
          .forEach(sighting -> values.add(sighting.cluster()));
    }
    if (values.isEmpty()) {
      return Optional.of(
          "Prometheus at %s has no data for its jobs, and no enabled exporter's series of their nodes. Run a job of a few minutes, and then `jobstats check`."
              .formatted(config.url()));
    }
    return config.clusterLabel().isEmpty() || values.contains(config.labelValue(cluster))
        ? Optional.empty()
        : Optional.of(otherLabel("series of its nodes", cluster, values.last()));
  }

  private List<Sighting> presentSightings(Exporter exporter, Instant now) {
    Set<String> names = new TreeSet<>(exporter.metricNames(ALWAYS_SERVED));
    // jobstats-node's clock is there on an idle node too.
    if (config.readsExactValues()) {
      names.add(NodeMetric.NODE_TIME);
    }
    return names.isEmpty()
        ? List.of()
        : sightings(exporter, lately(Selector.named(names)), now.getEpochSecond());
  }

  private List<Sighting> sightings(Exporter exporter, String expression, long time) {
    String nodeLabel = exporter.nodeLabel(config.nodeNames());
    String labels =
        config.clusterLabel().map(label -> label + ",").orElse("")
            + nodeLabel
            + ",Hostname,hostname";
    return prometheus.query("count by (" + labels + ") (" + expression + ")", time).stream()
        .map(
            series ->
                new Sighting(
                    exporter,
                    config.clusterLabel().map(series::label).orElse(""),
                    config.nodeNames().of(series, nodeLabel)))
        .toList();
  }

  /** How the job's series are filed otherwise than the configuration expects, if they are. */
  public Optional<String> misfiled(Job job) {
    List<Sighting> all = sightings(job);
    List<Exporter> here =
        all.stream().filter(s -> inCluster(s, job)).map(Sighting::exporter).distinct().toList();
    Optional<Exporter> disabled =
        here.stream().filter(e -> !config.exporters().contains(e)).findFirst();
    if (disabled.isPresent()) {
      return Optional.of(
          "its series come from the exporter "
              + Printable.of(disabled.get().name())
              + ", which is not enabled. Add it to prometheus.exporters.");
    }
    if (!here.isEmpty()) {
      return Optional.of(
          "Prometheus has series for it, but they make no summary. They may have only just"
              + " arrived, or lack the label "
              + config.nodeNames().label()
              + " (prometheus.node_label).");
    }
    // The same id under another value is as likely another cluster's job, unless the nodes agree or
    // the expected value is not in use at all.
    Set<String> nodes = job.shortNodes();
    return all.stream()
        .filter(s -> nodes.contains(HostList.shortName(s.node())))
        .findFirst()
        .or(
            () ->
                all.stream()
                    .findFirst()
                    .filter(_ -> !holds(config.within(job.cluster(), signsOfLife()), job.end())))
        .map(s -> otherLabel("series with its id", job.cluster(), s.cluster()));
  }

  private String otherLabel(String series, String cluster, String found) {
    String label = config.clusterLabel().orElseThrow();
    if (found.isEmpty()) {
      return series
          + " have no label "
          + label
          + ". Set prometheus.cluster_label to the label that names the cluster, or to \"\" if"
          + " there is none.";
    }
    String value = Printable.quoted(found);
    String expected = Printable.quoted(config.labelValue(cluster));
    return "%s have %s=%s, not %s. ".formatted(series, label, value, expected)
        + "If that is this cluster, set prometheus.cluster_names to {%s: %s}."
            .formatted(cluster, value);
  }

  private String missing(Job job, long now) {
    if (holds(signsOfLife(), job.end())) {
      return "it was never scraped. " + new ScrapeTargets(prometheus, job).explain(now);
    }
    if (DAYS_BEFORE.stream()
        .anyMatch(days -> holds(signsOfLife(), job.end() - Duration.ofDays(days).toSeconds()))) {
      return "it was never scraped. Prometheus holds older data but none from when it ended, so"
          + " Prometheus was probably down.";
    }
    if (holds(signsOfLife(), now)) {
      return "its data has expired, or it ran before scraping began. It ended "
          + Instant.ofEpochSecond(job.end())
          + ", and Prometheus holds nothing that old.";
    }
    return "Prometheus at "
        + config.url()
        + " holds no exporter's series, from then or from now. Check prometheus.url, any tenant"
        + " header, and the server's scrape targets.";
  }

  /** Whether an exporter of jobs' CPU time was scraped then. */
  boolean holdsJobsAt(long time) {
    Set<String> names = new TreeSet<>(Set.of(NodeMetric.NODE_TIME));
    config.available().forEach(one -> names.addAll(one.metricNames(Set.of(Quantity.CPU_SECONDS))));
    return holds(Selector.named(names), time);
  }

  /** A store that is pushed to has no {@code up}, so one metric of each exporter counts too. */
  private Selector signsOfLife() {
    Set<String> names = new TreeSet<>(Set.of("up"));
    config.available().forEach(exporter -> names.addAll(exporter.metricNames(ALWAYS_SERVED)));
    return Selector.named(names);
  }

  private boolean holds(Selector selector, long time) {
    return !prometheus.query("count(" + lately(selector) + ")", time).isEmpty();
  }

  private String lately(Selector selector) {
    long look = Math.max(STORE_LOOK, 2 * config.samplingPeriod().toSeconds());
    return "last_over_time(" + selector + "[" + look + "s])";
  }
}
