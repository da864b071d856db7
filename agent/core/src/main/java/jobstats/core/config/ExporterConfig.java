package jobstats.core.config;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import jobstats.core.series.Exporter;
import jobstats.core.series.GpuLabels;
import jobstats.core.series.KnownExporters;
import jobstats.core.series.Metric;
import jobstats.core.series.Ownership;
import jobstats.core.series.Quantity;

/** Reads {@code prometheus.exporters} and a site's own descriptions of exporters. */
final class ExporterConfig {
  private static final Pattern LABEL = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Ownership.Label JOB_LABEL = new Ownership.Label("jobid");
  private static final Exporter BLANK =
      new Exporter(
          "",
          JOB_LABEL,
          Map.of(),
          List.of(""),
          Optional.empty(),
          List.of("core", "cpu"),
          GpuLabels.NONE,
          Map.of());

  private ExporterConfig() {}

  static List<Exporter> available(Setting custom) {
    Map<String, Exporter> all = byName(KnownExporters.ALL);
    custom
        .entries()
        .forEach(
            (name, description) -> {
              Exporter base =
                  description
                      .get("based_on")
                      .ifSet(s -> pick(s, all))
                      .orElse(all.getOrDefault(name, BLANK));
              all.put(name, describe(name, description, base));
            });
    return List.copyOf(all.values());
  }

  static List<Exporter> enabled(Setting names, List<Exporter> available) {
    if (!names.isSet()) {
      return available.stream()
          .filter(e -> e.name().equals("cgroup") || e.name().equals("nvidia"))
          .toList();
    }

    return KnownExporters.withFlagged(
        names.items().stream().map(name -> pick(name, byName(available))).distinct().toList());
  }

  static String label(Setting setting, String fallback) {
    if (setting.isSet() && !LABEL.matcher(setting.text()).matches()) {
      throw setting.expected("a Prometheus label name, such as instance");
    }
    return setting.text(fallback);
  }

  private static Map<String, Exporter> byName(List<Exporter> exporters) {
    Map<String, Exporter> byName = new LinkedHashMap<>();
    exporters.forEach(exporter -> byName.put(exporter.name(), exporter));
    return byName;
  }

  private static Exporter pick(Setting name, Map<String, Exporter> all) {
    return Objects.requireNonNull(all.get(name.choice(all.keySet())));
  }

  private static Exporter describe(String name, Setting section, Exporter base) {
    section.withKeys(
        "based_on",
        "job_label",
        "owner_metric",
        "match",
        "prefix",
        "node_label",
        "sum_over",
        "gpu_label",
        "slice_label",
        "model_label",
        "metrics");
    section
        .get("match")
        .entries()
        .forEach(
            (label, value) -> {
              if (!LABEL.matcher(label).matches()) {
                throw value.error("is not a valid Prometheus label name");
              }
            });
    Exporter exporter =
        new Exporter(
            name,
            ownership(section, base.ownership()),
            section.get("match").ifSet(Setting::textsByKey).orElse(base.match()),
            section.get("prefix").ifSet(prefix -> List.of(prefix.text())).orElse(base.prefixes()),
            section.get("node_label").ifSet(s -> label(s, "")).or(base::nodeLabel),
            section.get("sum_over").isWritten()
                ? section.get("sum_over").items().stream().map(item -> label(item, "")).toList()
                : base.sumOver(),
            new GpuLabels(
                label(section.get("gpu_label"), base.gpuLabels().number()),
                label(section.get("slice_label"), base.gpuLabels().slice()),
                base.gpuLabels().partition(),
                label(section.get("model_label"), base.gpuLabels().model()),
                base.gpuLabels().id()),
            metrics(section.get("metrics"), base));
    if (exporter.metrics().isEmpty()) {
      throw section.error("needs a metrics section, or based_on with the name of a known exporter");
    }
    if (exporter.watchesGpus() && exporter.gpuLabels().number().isEmpty()) {
      throw section.error("has GPU metrics, so it needs a gpu_label");
    }
    return exporter;
  }

  private static Ownership ownership(Setting section, Ownership base) {
    Optional<String> label = section.get("job_label").ifSet(setting -> label(setting, ""));
    if (section.get("owner_metric").isSet()) {
      return new Ownership.Value(section.get("owner_metric").text());
    }
    if (label.isEmpty() || base instanceof Ownership.Value) {
      return base;
    }
    return base instanceof Ownership.CgroupPath
        ? new Ownership.CgroupPath(label.get())
        : new Ownership.Label(label.get());
  }

  private static Map<Quantity, List<Metric>> metrics(Setting section, Exporter base) {
    section.withKeys(Quantity.DESCRIBED.stream().map(Quantity::key).toArray(String[]::new));
    Map<Quantity, List<Metric>> metrics = new EnumMap<>(Quantity.class);
    metrics.putAll(base.metrics());
    for (Quantity quantity : Quantity.DESCRIBED) {
      List<Metric> own =
          section.get(quantity.key()).items().stream().map(ExporterConfig::metric).toList();
      if (!own.isEmpty()) {
        metrics.put(quantity, own);
      }
    }
    return metrics;
  }

  private static Metric metric(Setting setting) {
    if (!setting.isMapping()) {
      return new Metric(setting.text(), 1, Metric.Role.PLAIN);
    }
    setting.withKeys("name", "scale", "optional");
    return new Metric(
        setting.get("name").text(),
        setting.get("scale").number(1, 1e-12, 1e15),
        setting.get("optional").flag(false) ? Metric.Role.OPTIONAL : Metric.Role.PLAIN);
  }
}
