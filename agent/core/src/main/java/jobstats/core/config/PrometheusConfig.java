package jobstats.core.config;

import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import jobstats.core.job.Job;
import jobstats.core.series.Exporter;
import jobstats.core.series.GpuMetric;
import jobstats.core.series.NodeNames;
import jobstats.core.series.Ownership;
import jobstats.core.series.Selector;

/**
 * The {@code prometheus} section.
 *
 * @param isNamed whether the site has the section. One that has not need not hear of faults.
 * @param settle how long after a job's end its samples may still arrive
 * @param sampleBudget about how many samples one query may ask for
 * @param clusterNames the cluster label's value for each cluster where it is not Slurm's name
 * @param access how the worker and the services sign in
 * @param userAccess how users' commands sign in
 * @param available every exporter that has a description, enabled or not
 * @param gpuMetrics what else is stored of each GPU
 */
public record PrometheusConfig(
    boolean isNamed,
    URI url,
    Duration timeout,
    Duration samplingPeriod,
    Duration settle,
    int maxConcurrent,
    int sampleBudget,
    Optional<String> clusterLabel,
    Map<String, String> clusterNames,
    NodeNames nodeNames,
    List<Exporter> exporters,
    List<Exporter> available,
    List<GpuMetric> gpuMetrics,
    Access access,
    Access userAccess) {

  static PrometheusConfig of(Setting section) {
    section.withKeys(
        "url",
        "timeout",
        "sampling_period",
        "settle",
        "max_concurrent",
        "sample_budget",
        "cluster_label",
        "cluster_names",
        "node_label",
        "node_names",
        "node_pattern",
        "exporters",
        "custom_exporters",
        "gpu_metrics",
        "ca_file",
        "headers",
        "auth",
        "user_auth");
    List<Exporter> available = ExporterConfig.available(section.get("custom_exporters"));
    Setting label = section.get("cluster_label");
    // Dropping the label by accident would mix up the jobs of two clusters.
    if (label.isWritten() && !label.isSet()) {
      throw label.error("is empty. Give the label's name, or \"\" if the series have none.");
    }
    Access access = Access.of(section, section.get("auth"));
    return new PrometheusConfig(
        section.isWritten(),
        section.get("url").ifSet(Setting::url).orElse(URI.create("http://127.0.0.1:9090")),
        section.get("timeout").positiveDuration(Duration.ofSeconds(30)),
        section.get("sampling_period").positiveDuration(Duration.ofSeconds(30)),
        section.get("settle").duration(Duration.ofMinutes(2)),
        section.get("max_concurrent").whole(2, 1, 64),
        section.get("sample_budget").whole(1_000_000, 100, 4_000_000),
        label.text("cluster").isEmpty()
            ? Optional.empty()
            : Optional.of(ExporterConfig.label(label, "cluster")),
        section.get("cluster_names").textsByKey(),
        new NodeNames(
            ExporterConfig.label(section.get("node_label"), "instance"),
            section.get("node_names").textsByKey(),
            section.get("node_pattern").ifSet(PrometheusConfig::pattern)),
        ExporterConfig.enabled(section.get("exporters"), available),
        available,
        GpuMetricConfig.of(section.get("gpu_metrics")),
        access,
        section.get("user_auth").isWritten()
            ? Access.of(section, section.get("user_auth"))
            : access);
  }

  /** Whether the site does without Prometheus, and so has only Slurm's own counts. */
  public boolean isOff() {
    return exporters.isEmpty();
  }

  /** jobstats-node serves them beside the series of the exporter {@code cgroup}. */
  public boolean readsExactValues() {
    return exporters.stream().anyMatch(exporter -> exporter.name().equals("cgroup"));
  }

  /** The value of the cluster label for Slurm's {@code cluster}. */
  public String labelValue(String cluster) {
    return clusterNames.getOrDefault(cluster, cluster);
  }

  /** {@code selector}, narrowed to one cluster. */
  public Selector within(String cluster, Selector selector) {
    return clusterLabel.map(label -> selector.is(label, labelValue(cluster))).orElse(selector);
  }

  /** Selects the exporter's metrics {@code names} for whole jobs, without their steps. */
  public Selector seriesOf(String cluster, Exporter exporter, Collection<String> names) {
    Selector selector = within(cluster, Selector.named(names));
    for (Map.Entry<String, String> match : new TreeMap<>(exporter.match()).entrySet()) {
      selector = selector.is(match.getKey(), match.getValue());
    }
    return selector;
  }

  /** The same, narrowed to some jobs of one cluster: by their ids, or else by their nodes. */
  public Selector seriesOf(List<Job> jobs, Exporter exporter, Collection<String> names) {
    Selector selector = seriesOf(jobs.getFirst().cluster(), exporter, names);
    if (exporter.ownership() instanceof Ownership.Labelled label) {
      return label.narrow(selector, Job.ids(jobs));
    }
    String regex =
        nodeNames.regex(
            jobs.stream().flatMap(job -> job.nodes().stream()).collect(Collectors.toSet()));
    // A job on more nodes than fit in a query is looked for on all nodes.
    return jobs.size() == 1 && regex.length() > 14_000
        ? selector
        : selector.matches(exporter.nodeLabel(nodeNames), regex);
  }

  /** How many samples an answer may hold, as replicas and early scrapes give more than planned. */
  public long mostSamples() {
    return Math.max(3L * sampleBudget, 10_000);
  }

  private static Pattern pattern(Setting setting) {
    try {
      Pattern pattern = Pattern.compile(setting.text());
      if (pattern.matcher("").groupCount() == 0) {
        throw setting.error("needs a (group) around the node's name");
      }
      return pattern;
    } catch (PatternSyntaxException e) {
      throw setting.error("is not a regular expression: " + e.getDescription());
    }
  }
}
