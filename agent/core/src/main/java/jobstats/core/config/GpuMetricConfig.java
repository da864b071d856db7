package jobstats.core.config;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import jobstats.core.fault.Printable;
import jobstats.core.js1.SummaryJson;
import jobstats.core.series.GpuMetric;

/** Reads {@code prometheus.gpu_metrics}. */
final class GpuMetricConfig {
  private static final Pattern METRIC = Pattern.compile("[A-Za-z_:][A-Za-z0-9_:]{0,199}");
  private static final int MOST = 32;
  private static final int LONGEST_NAME = 40;

  private GpuMetricConfig() {}

  static List<GpuMetric> of(Setting section) {
    if (section.entries().size() > MOST) {
      throw section.error("has " + section.entries().size() + " entries, and the limit is " + MOST);
    }
    return section.entries().entrySet().stream()
        .map(entry -> of(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static GpuMetric of(String name, Setting entry) {
    if (SummaryJson.NODE_KEYS.contains(name)) {
      throw entry.error("is a name that the summary already uses. Choose another.");
    }
    if (name.isBlank() || name.length() > LONGEST_NAME || !Printable.of(name).equals(name)) {
      throw entry.error("needs a name of 1 to " + LONGEST_NAME + " printable characters");
    }
    entry.withKeys("metric", "operation");
    Setting metric = entry.get("metric");
    if (!METRIC.matcher(metric.text()).matches()) {
      throw metric.expected("a metric's full name, such as nvidia_gpu_sm_util_percent");
    }
    String operation =
        entry
            .get("operation")
            .ifSet(word -> word.choice(List.of("avg", "min", "max", "stddev")))
            .orElse("avg");
    return new GpuMetric(
        name, metric.text(), GpuMetric.Operation.valueOf(operation.toUpperCase(Locale.ROOT)));
  }
}
