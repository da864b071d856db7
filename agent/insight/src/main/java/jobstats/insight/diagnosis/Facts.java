package jobstats.insight.diagnosis;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import jobstats.core.job.Allocation;
import jobstats.core.job.JobDetails;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Share;

/** The values of one job, each worked out when a rule first asks. An unknown number is NaN. */
public final class Facts {
  private static final double UNKNOWN = Double.NaN;
  private static final double GIBIBYTE = 1 << 30;

  private final Map<Value, Double> numbers = new EnumMap<>(Value.class);
  private final Diagnosis diagnosis;
  private final Assessment job;
  private final Allocation held;
  private final Map<String, NodeUsage> nodes;

  public Facts(Diagnosis diagnosis) {
    this.diagnosis = diagnosis;
    this.job = diagnosis.job();
    this.held = job.job().allocation();
    this.nodes = job.summary().map(Summary::nodes).orElse(Map.of());
  }

  /** Puts what all runs of the script call for in place of this run's own suggestion. */
  public void suggest(Set<Aspect> aspects, double bytes, long seconds) {
    if (aspects.contains(Aspect.MEMORY) && diagnosis.peakMemory().isPresent()) {
      numbers.put(Value.SUGGESTED_MEMORY, Headroom.roundBytes(bytes) / GIBIBYTE);
    }
    if (aspects.contains(Aspect.TIME) && seconds > 0) {
      numbers.put(Value.SUGGESTED_TIME, seconds / 60.0);
    }
  }

  double number(Value value) {
    Double known = numbers.get(value);
    if (known == null) {
      // Percentages are whole, so that a rule judges the figure that the meter shows.
      known = value.kind == Value.Kind.PERCENT ? Math.floor(exact(value) + 0.5) : exact(value);
      numbers.put(value, known);
    }
    return known;
  }

  /** The value as a message shows it, with its unit. */
  Optional<String> text(Value value) {
    JobDetails details = job.details();
    return switch (value) {
      case JOB_ID -> Optional.of(job.job().label());
      case USER -> Optional.of(details.user());
      case ACCOUNT -> Optional.of(details.account());
      case JOB_NAME -> Optional.of(details.name());
      case CLUSTER -> Optional.of(job.job().cluster());
      case PARTITION -> Optional.of(details.partition());
      case QOS -> Optional.of(details.qos());
      case STATE -> Optional.of(job.attempt().state().name());
      case DATA -> Optional.of(job.evidence().key());
      case CONCLUSIVE -> Optional.of(diagnosis.isConclusive() ? "yes" : "no");
      case INTERACTIVE -> Optional.of(details.isInteractive() ? "yes" : "no");
      default ->
          Optional.of(number(value))
              .filter(known -> !known.isNaN())
              .map(known -> spell(value, known));
    };
  }

  private String spell(Value value, double number) {
    Set<String> types = held.gpuTypes().keySet();
    return switch (value.kind) {
      // The only text that has a number is suggested_gres.
      case TEXT ->
          "gpu:" + (types.size() == 1 ? types.iterator().next() + ":" : "") + (long) number;
      case COUNT -> Long.toString((long) number);
      case AMOUNT -> Figures.brief(number);
      case PERCENT -> Figures.percent(number);
      case GIGABYTES -> Figures.size(number * GIBIBYTE);
      case MEMORY_OPTION ->
          number >= 1 ? Math.round(number) + "G" : Math.round(number * 1024) + "M";
      case MINUTES -> Figures.duration(Math.round(number * 60));
      case HOURS_AND_MINUTES -> Figures.hoursAndMinutes(Math.round(number * 60));
    };
  }

  private double exact(Value value) {
    return switch (value) {
      case JOB_ID,
          USER,
          ACCOUNT,
          JOB_NAME,
          CLUSTER,
          PARTITION,
          QOS,
          STATE,
          DATA,
          CONCLUSIVE,
          INTERACTIVE ->
          UNKNOWN;
      case RAW_ID -> (double) job.job().rawId();
      case START_MS -> job.job().start() * 1000.0;
      case END_MS -> job.job().end() * 1000.0;
      case RUN_TIME -> job.job().runSeconds() / 60.0;
      case TIME_LIMIT -> positive(job.details().timeLimit().orElse(0) / 60.0);
      case TIME_USAGE -> percent(job.time());
      case SUGGESTED_TIME ->
          Headroom.roundSeconds(Headroom.FACTOR * (double) job.job().runSeconds()) / 60.0;
      case SPARE_TIME -> Math.max(0, exact(Value.TIME_LIMIT) - exact(Value.SUGGESTED_TIME));
      case DOUBLED_TIME -> 2 * exact(Value.TIME_LIMIT);
      case NODES -> held.nodes();
      case GPUS -> held.gpus();
      case CORES -> positive(held.cpus());
      case CORES_PER_NODE -> positive(held.cpus()) / held.nodes();
      case CORES_PER_GPU -> positive(held.cpus()) / positive(held.gpus());
      case PHYSICAL_CORES -> positive(diagnosis.physicalCores());
      case CPU_UTILIZATION -> percent(job.efficiency().cpu());
      case CORE_UTILIZATION ->
          Math.min(100, exact(Value.CPU_UTILIZATION) * held.cpus() / number(Value.PHYSICAL_CORES));
      case BUSY_CORES -> job.busyCores().orElse(UNKNOWN);
      case MEMORY_PER_NODE -> job.attempt().memory().orElse(UNKNOWN) / held.nodes() / GIBIBYTE;
      case MEMORY_USAGE -> percent(job.efficiency().memory());
      case PEAK_MEMORY -> diagnosis.peakMemory().orElse(UNKNOWN) / GIBIBYTE;
      case PEAK_MEMORY_USAGE ->
          diagnosis.nodeMemory().mapToDouble(Share::percent).max().orElse(UNKNOWN);
      case SUGGESTED_MEMORY -> memoryOption(Headroom.FACTOR * exact(Value.PEAK_MEMORY));
      case SPARE_MEMORY ->
          diagnosis.isShortOfMemory()
              ? 0
              : Math.max(0, exact(Value.MEMORY_PER_NODE) - exact(Value.SUGGESTED_MEMORY));
      case DOUBLED_MEMORY -> memoryOption(2 * exact(Value.MEMORY_PER_NODE));
      case GPU_UTILIZATION -> percent(job.efficiency().gpu());
      case GPU_MEMORY_USAGE -> percent(job.efficiency().gpuMemory());
      case UNUSED_NODES -> unusedNodes();
      case SUGGESTED_NODES -> positive(nodes.size() - number(Value.UNUSED_NODES));
      case USED_GPUS ->
          nodes.isEmpty() || job.efficiency().gpu().isEmpty() ? UNKNOWN : usedGpusByNode().sum();
      case UNUSED_GPUS -> job.summary().map(Summary::gpusSeen).orElse(0) - number(Value.USED_GPUS);
      case SUGGESTED_GRES -> suggestedGpus();
      case IDLE_AFTER -> diagnosis.standstill().map(end -> end.after() / 60.0).orElse(UNKNOWN);
      case IDLE_TIME -> Math.floor(exact(Value.RUN_TIME) - exact(Value.IDLE_AFTER) + 0.5);
      case IDLE_SHARE -> idleShare(false);
      case GPU_IDLE_SHARE -> idleShare(true);
      case SM_ACTIVITY -> symptom(Symptom.SM);
      case GPU_THROTTLING -> symptom(Symptom.THROTTLED);
      case CPU_PRESSURE -> symptom(Symptom.CPU_WAIT);
      case IO_PRESSURE -> symptom(Symptom.IO_WAIT);
      case WASTED_CORE_HOURS -> job.hours().cores().wasted().orElse(UNKNOWN);
      case WASTED_GPU_HOURS -> job.hours().gpus().wasted().orElse(UNKNOWN);
    };
  }

  private double unusedNodes() {
    return job.efficiency().cpu().isEmpty() || nodes.isEmpty()
        ? UNKNOWN
        : (double)
            nodes.entrySet().stream()
                .filter(node -> diagnosis.isUnused(node.getKey(), node.getValue()))
                .count();
  }

  private DoubleStream usedGpusByNode() {
    return nodes.values().stream().mapToDouble(diagnosis::usedGpus);
  }

  /** The most GPUs that were used on a node, if a node had more. */
  private double suggestedGpus() {
    double used = positive(usedGpusByNode().max().orElse(0));
    return nodes.values().stream().anyMatch(node -> node.gpus().size() > used) ? used : UNKNOWN;
  }

  private double idleShare(boolean onlyGpus) {
    return diagnosis.standstill().filter(end -> end.onlyGpus() == onlyGpus).isPresent()
        ? 100 * (1 - exact(Value.IDLE_AFTER) / exact(Value.RUN_TIME))
        : UNKNOWN;
  }

  private double symptom(Symptom symptom) {
    return job.summary().map(summary -> summary.symptoms().get(symptom)).orElse(UNKNOWN);
  }

  private static double memoryOption(double gigabytes) {
    return Headroom.roundBytes(gigabytes * GIBIBYTE) / GIBIBYTE;
  }

  private static double percent(Optional<Share> share) {
    return share.isPresent() ? share.get().percent() : UNKNOWN;
  }

  private static double positive(double number) {
    return number > 0 ? number : UNKNOWN;
  }
}
