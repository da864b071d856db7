package jobstats.insight.diagnosis;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import jobstats.core.fault.Printable;
import jobstats.core.job.Allocation;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobStep;
import jobstats.core.job.Steps;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.EndReason;
import jobstats.insight.assessment.Share;

/** The values of one job, each worked out when a rule first asks. An unknown number is NaN. */
public final class Facts {
  private static final double UNKNOWN = Double.NaN;
  private static final double MEBIBYTE = 1 << 20;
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
      case CONCLUSIVE -> flag(diagnosis.isConclusive());
      case DOUBTED -> flag(diagnosis.isDoubted());
      case INTERACTIVE -> flag(details.isInteractive());
      case TIMED_OUT -> flag(diagnosis.isTimedOut());
      case FAILED_STEP ->
          failedStep().map(step -> step.id() + " (" + Printable.excerpt(step.name(), 40) + ")");
      case STEP_FAILURE -> failedStep().map(EndReason::of);
      case STEP_STOPPED -> flag(failedStep().filter(JobStep::wasStopped).isPresent());
      case UNUSED_GPU ->
          diagnosis.unusedGpus().stream()
              .findFirst()
              .map(first -> first.wordsAmong(diagnosis.unusedGpus().size()));
      case FULLEST_GPU -> fullestGpu().map(JobGpu::words);
      case STOPPED_GPU -> GpuStop.of(diagnosis).map(GpuStop::words);
      case SLOWEST_GPU -> Straggler.of(diagnosis).map(slowest -> slowest.gpu().words());
      case GPU_FAULT_SOURCE ->
          Optional.of(faults().map(FaultSource::of).orElse(FaultSource.NONE).key());
      case FAULTY_GPU -> faultyGpu().map(JobGpu::words);
      case GPU_FAULTS -> faults().map(faults -> FaultSource.of(faults).words(faults));
      case PROGRAM -> job.activity().programs().keySet().stream().findFirst();
      case SINGLE_THREADED -> flag(isSingleThreaded());
      case FILE_SYSTEM ->
          FileTraffic.busiest(job, FileTraffic::bytes).map(most -> most.channel().title());
      case METADATA_FILE_SYSTEM ->
          FileTraffic.busiest(job, FileTraffic::operations).map(most -> most.channel().title());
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
      case TEXT, FLAG ->
          "gpu:" + (types.size() == 1 ? types.iterator().next() + ":" : "") + (long) number;
      case COUNT -> Long.toString((long) number);
      case AMOUNT -> Figures.brief(number);
      case PERCENT -> Figures.percent(number);
      case GIGABYTES -> Figures.size(number * GIBIBYTE);
      case MEGABYTES_A_SECOND -> Figures.size(number * MEBIBYTE) + "/s";
      case MEMORY_OPTION ->
          number >= 1 ? Math.round(number) + "G" : Math.round(number * 1024) + "M";
      case MINUTES -> Figures.duration(Math.round(number * 60));
      case WHOLE_MINUTES -> Figures.duration(Math.round(number) * 60);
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
          DOUBTED,
          INTERACTIVE,
          TIMED_OUT,
          FAILED_STEP,
          STEP_FAILURE,
          STEP_STOPPED,
          UNUSED_GPU,
          FULLEST_GPU,
          STOPPED_GPU,
          SLOWEST_GPU,
          GPU_FAULT_SOURCE,
          FAULTY_GPU,
          GPU_FAULTS,
          PROGRAM,
          SINGLE_THREADED,
          FILE_SYSTEM,
          METADATA_FILE_SYSTEM ->
          UNKNOWN;
      case EXIT_CODE -> job.job().running() ? UNKNOWN : job.details().ending().exitCode();
      case SIGNAL -> job.job().running() ? UNKNOWN : job.details().ending().likelySignal();
      case STEPS -> steps().isEmpty() ? UNKNOWN : (double) steps().numbered();
      case FAILED_STEPS -> steps().isEmpty() ? UNKNOWN : (double) steps().failures();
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
      case RESIDENT_MEMORY_USAGE -> percent(diagnosis.residentMemory().reduce(Share::plus));
      case PEAK_RESIDENT_USAGE ->
          diagnosis.residentMemory().mapToDouble(Share::percent).max().orElse(UNKNOWN);
      case SWAP -> otherMemory(OtherMemory::swap);
      case HUGE_PAGES -> otherMemory(OtherMemory::hugePages);
      case OOM_KILLS -> diagnosis.oomKills();
      case MEMORY_PRESSURE -> symptom(Symptom.MEMORY_WAIT);
      case DOUBLED_MEMORY -> memoryOption(2 * exact(Value.MEMORY_PER_NODE));
      case GPU_UTILIZATION -> percent(job.efficiency().gpu());
      case GPU_MEMORY_USAGE -> percent(job.efficiency().gpuMemory());
      case UNUSED_NODES -> unusedNodes();
      case SUGGESTED_NODES -> positive(nodes.size() - number(Value.UNUSED_NODES));
      case USED_GPUS ->
          nodes.isEmpty() || job.efficiency().gpu().isEmpty() ? UNKNOWN : usedGpusByNode().sum();
      case UNUSED_GPUS -> job.summary().map(Summary::gpusSeen).orElse(0) - number(Value.USED_GPUS);
      case UNUSED_GPU_SHARE -> 100 * number(Value.UNUSED_GPUS) / positive(diagnosis.gpus().size());
      case SUGGESTED_GRES -> suggestedGpus();
      case PEAK_GPU_MEMORY_USAGE -> fullestGpu().map(JobGpu::memoryPercent).orElse(UNKNOWN);
      case GPU_STOPPED_AFTER ->
          GpuStop.of(diagnosis).map(stop -> stop.after() / 60.0).orElse(UNKNOWN);
      case GPU_STOPPED_SHARE -> 100 * (1 - exact(Value.GPU_STOPPED_AFTER) / exact(Value.RUN_TIME));
      case LATER_GPU_UTILIZATION -> GpuStop.of(diagnosis).map(GpuStop::laterLoad).orElse(UNKNOWN);
      case SLOWEST_GPU_UTILIZATION ->
          Straggler.of(diagnosis).map(slowest -> slowest.gpu().load()).orElse(UNKNOWN);
      case OTHER_GPU_UTILIZATION ->
          Straggler.of(diagnosis).map(Straggler::othersLoad).orElse(UNKNOWN);
      case RUNNING_THREADS -> job.activity().runningThreads().orElse(UNKNOWN);
      case THREADS_PER_CORE -> exact(Value.RUNNING_THREADS) / exact(Value.CORES);
      case THREADS_PER_BUSY_CORE ->
          exact(Value.RUNNING_THREADS) / positive(exact(Value.BUSY_CORES));
      case DATA_READ -> positive(job.attempt().counts().readBytes()) / GIBIBYTE;
      case DATA_WRITTEN -> positive(job.attempt().counts().writtenBytes()) / GIBIBYTE;
      case FILE_RATE -> busiestFileSystem(FileTraffic::bytes) / MEBIBYTE;
      case METADATA_RATE -> busiestFileSystem(FileTraffic::operations);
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

  private Steps steps() {
    return job.attempt().counts().steps();
  }

  private Optional<JobStep> failedStep() {
    return steps().failed().stream().findFirst();
  }

  private Optional<JobGpu> fullestGpu() {
    return diagnosis.gpus().stream()
        .filter(gpu -> !Double.isNaN(gpu.memoryPercent()))
        .max(Comparator.comparingDouble(JobGpu::memoryPercent));
  }

  /** The first of those whose faults are the gravest. */
  private Optional<JobGpu> faultyGpu() {
    return diagnosis.gpus().stream()
        .filter(gpu -> FaultSource.of(gpu.usage().faults()) != FaultSource.NONE)
        .min(Comparator.comparing(gpu -> FaultSource.of(gpu.usage().faults())));
  }

  private Optional<GpuFaults> faults() {
    return faultyGpu().map(gpu -> gpu.usage().faults());
  }

  /**
   * Whether one thread did its work and never rested: one in all, or one for each GPU that it used.
   * Its busiest program counts where that is known, so a monitor beside it hides nothing.
   */
  private boolean isSingleThreaded() {
    double busy = exact(Value.BUSY_CORES);
    double program = job.activity().programs().values().stream().findFirst().orElse(busy);
    double threads = job.activity().runningThreads().orElse(busy);
    return DoubleStream.of(1, positive(number(Value.USED_GPUS)))
        .anyMatch(
            count ->
                program >= 0.85 * count
                    && program <= 1.3 * count
                    && Math.max(busy, threads) < 2 * count);
  }

  private double otherMemory(ToDoubleFunction<OtherMemory> kind) {
    return nodes.values().stream()
            .map(NodeUsage::otherMemory)
            .mapToDouble(kind)
            .max()
            .orElse(UNKNOWN)
        / GIBIBYTE;
  }

  private double busiestFileSystem(ToDoubleFunction<FileTraffic> figure) {
    return FileTraffic.busiest(job, figure).stream().mapToDouble(figure).findAny().orElse(UNKNOWN);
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

  private static Optional<String> flag(boolean holds) {
    return Optional.of(holds ? "yes" : "no");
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
