package jobstats.cli.check;

import java.util.List;
import java.util.Set;
import jobstats.core.fault.Printable;
import jobstats.core.series.GpuMetric;

/** Each metric of {@code prometheus.gpu_metrics} has series, as a misspelt one stores nothing. */
final class GpuMetricsCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    List<GpuMetric> entries = inspection.config().prometheus().gpuMetrics();
    return entries.isEmpty()
        ? List.of()
        : findings(
            entries,
            inspection.currentNames(entries.stream().map(GpuMetric::metric).distinct().toList()));
  }

  static List<CheckResult> findings(List<GpuMetric> entries, Set<String> present) {
    List<CheckResult> warnings =
        entries.stream()
            .filter(entry -> !present.contains(entry.metric()))
            .map(
                entry ->
                    CheckResult.warning(
                        "%s has no series in this cluster now, so summaries may lack %s. Compare prometheus.gpu_metrics with the full names that the GPU exporter serves."
                            .formatted(entry.metric(), Printable.quoted(entry.name()))))
            .toList();
    return warnings.isEmpty()
        ? List.of(CheckResult.pass("each metric of prometheus.gpu_metrics has series"))
        : warnings;
  }
}
