package jobstats.insight.compare;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.job.SlurmCounts;
import jobstats.core.summary.Activity;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Node;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.table.Column;

/**
 * All that is known of one run in a comparison.
 *
 * @param node its first, as Slurm describes it today
 * @param neighbourCores the mean that other jobs held on its nodes; empty unless all were seen
 */
public record ComparedRun(
    Assessment assessment, SlurmCounts counts, Optional<Node> node, OptionalDouble neighbourCores) {
  public static List<Column<ComparedRun>> columns(ZoneId zone) {
    return List.of(
        Column.ofText("job_id", "Job", run -> run.job().label()),
        Column.ofText("start", "", run -> Figures.instant(run.job().start())),
        Column.<ComparedRun>ofText(
            "local_start", "Start", run -> Figures.minute(run.job().start(), zone)),
        Column.of(
            "run_seconds", "Run time", FigureUnit.SECONDS, run -> (double) run.job().runSeconds()),
        Column.ofText("state", "State", run -> run.assessment.attempt().state().name()),
        Column.ofShare("cpu_efficiency", "CPU", run -> run.assessment.efficiency().cpu()),
        Column.ofShare("gpu_efficiency", "GPU", run -> run.assessment.efficiency().gpu()),
        Column.ofText("nodes", "Nodes", run -> run.job().nodeList()));
  }

  public Job job() {
    return assessment.job();
  }

  /** NaN without a summary. */
  double fromSummary(ToDoubleFunction<Summary> figure) {
    return assessment.summary().stream().mapToDouble(figure).findAny().orElse(Double.NaN);
  }

  Stream<GpuUsage> gpus() {
    return assessment.summary().stream()
        .flatMap(summary -> summary.nodes().values().stream())
        .flatMap(usage -> usage.gpus().values().stream());
  }

  Activity activity() {
    return assessment.summary().map(Summary::activity).orElse(Activity.NONE);
  }

  /** Whether its summary shows that the kernel counted pressure, and so OOM kills too. */
  boolean hasPressure() {
    return has(Symptom.CPU_WAIT) || has(Symptom.MEMORY_WAIT) || has(Symptom.IO_WAIT);
  }

  /** Whether its summary has anything that only jobstats-node measures. */
  boolean wasWatched() {
    return !activity().equals(Activity.NONE)
        || hasPressure()
        || has(Symptom.THROTTLED)
        || has(Symptom.OOM_KILLS)
        || gpus().anyMatch(gpu -> !gpu.faults().equals(GpuFaults.NONE))
        || assessment.summary().stream()
            .flatMap(summary -> summary.nodes().values().stream())
            .anyMatch(usage -> !usage.otherMemory().equals(OtherMemory.NONE));
  }

  /** By their model and their size, as either can be unknown. */
  boolean hasSameGpus(ComparedRun other) {
    return gpuModel().equals(other.gpuModel()) && gpuSizes().equals(other.gpuSizes());
  }

  private Set<OptionalDouble> gpuSizes() {
    return gpus().map(GpuUsage::totalMemory).collect(Collectors.toSet());
  }

  private boolean has(Symptom symptom) {
    return assessment
        .summary()
        .filter(summary -> summary.symptoms().containsKey(symptom))
        .isPresent();
  }

  /** By accounting, else by its node; empty if neither tells. */
  String gpuModel() {
    Allocation held = job().allocation();
    if (!held.gpuTypes().isEmpty() || !held.usesGpu()) {
      return String.join(", ", held.gpuTypes().keySet());
    }
    List<String> types =
        node.stream().flatMap(known -> known.gpus().stream()).map(Gres::name).distinct().toList();
    return types.size() == 1 && !types.getFirst().equals("gpu") ? types.getFirst() : "";
  }

  /** Those with a tenth or more of the programs' CPU time, by name. */
  String programs() {
    Map<String, Double> cores = activity().programs();
    double total = cores.values().stream().mapToDouble(Double::doubleValue).sum();
    return cores.entrySet().stream()
        .filter(program -> program.getValue() >= total / 10)
        .map(Map.Entry::getKey)
        .sorted()
        .collect(Collectors.joining(", "));
  }

  double cpuSeconds() {
    return assessment.busyCores().orElse(Double.NaN) * (double) job().runSeconds();
  }
}
