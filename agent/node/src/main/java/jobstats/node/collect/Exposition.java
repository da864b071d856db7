package jobstats.node.collect;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import jobstats.core.prometheus.ClusterMetrics;
import jobstats.core.series.NodeMetric;

/** The series of one scrape. A name that ends in {@code _total} is a counter's. */
public final class Exposition {
  /** The series of Princeton's two exporters, our own, and those on the exporter's health. */
  public enum Part {
    CGROUP,
    GPU,
    OWN,
    /** Those of our own that name programs, which Slurm shows to no other user. */
    PROGRAMS,
    HEALTH
  }

  private final Set<Part> parts;
  private final Map<String, List<MetricFamilySamples.Sample>> families = new LinkedHashMap<>();

  private final Map<String, NodeProblem> problems = new LinkedHashMap<>();

  public Exposition(Set<Part> parts) {
    this.parts = parts;
  }

  public boolean wants(Part part) {
    return parts.contains(part);
  }

  /** NaN stands for a value that is not known, and is left out. */
  public void add(String name, Labels labels, double value) {
    if (!Double.isNaN(value)) {
      families
          .computeIfAbsent(name, _ -> new ArrayList<>())
          .add(new MetricFamilySamples.Sample(name, labels.names(), labels.values(), value));
    }
  }

  /** {@code detail} names the cause and the next step, and never a job. */
  public void add(NodeProblem problem, String detail) {
    problems.put(detail, problem);
  }

  /** Without a copy of the whole text in memory. */
  public void writeTo(Writer out) throws IOException {
    TextFormat.write004(out, families());
  }

  public String text() {
    return ClusterMetrics.textOf(families());
  }

  private Enumeration<MetricFamilySamples> families() {
    List<MetricFamilySamples> all = new ArrayList<>();
    families.forEach(
        (name, samples) ->
            all.add(
                new MetricFamilySamples(
                    name,
                    name.endsWith("_total")
                        ? io.prometheus.client.Collector.Type.COUNTER
                        : io.prometheus.client.Collector.Type.GAUGE,
                    "",
                    samples)));
    return Collections.enumeration(all);
  }

  Exposition blank() {
    return new Exposition(parts);
  }

  /** Whether a problem that was added means that its collector is not up. */
  boolean showsCollectorDown() {
    return problems.values().stream().anyMatch(NodeProblem::collectorDown);
  }

  /** Turns the problems into series. Two collectors can have the same one. */
  public void addProblemSeries() {
    problems.forEach(
        (detail, problem) ->
            add(
                NodeMetric.NODE_PROBLEM,
                Labels.NONE
                    .with(NodeMetric.REASON_LABEL, problem.name().toLowerCase(Locale.ROOT))
                    .with(NodeMetric.DETAIL_LABEL, detail),
                1));
  }

  void addAll(Exposition other) {
    problems.putAll(other.problems);
    other.families.forEach(
        (name, samples) -> families.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(samples));
  }
}
