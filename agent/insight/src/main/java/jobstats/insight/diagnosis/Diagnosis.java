package jobstats.insight.diagnosis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jobstats.core.job.JobState;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Symptom;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.Share;
import jobstats.insight.workload.Workload;
import org.jspecify.annotations.Nullable;

/** What went wrong in one job. Notes, advice, usage and colours all read this. */
public final class Diagnosis {
  /** No program drives a GPU at that load with so few cores and bytes. */
  private static final double DOUBTED_LOAD = 10;

  private static final double DOUBTED_CORES = 0.05;
  private static final double DOUBTED_BYTES = 128 << 20;

  /** Nextflow asks for SIGUSR2 30 s before the limit, and Slurm may send it a minute early. */
  private static final long NEXTFLOW_LEAD = 120;

  private static final int SIGUSR2 = 12;

  private final Assessment job;
  private final Diagnoses site;
  private final IdleRule idleRule;
  private final Optional<Standstill> standstill;
  private @Nullable List<Rule> rules;
  private @Nullable List<JobGpu> gpus;

  Diagnosis(Assessment job, Diagnoses site) {
    this.job = job;
    this.site = site;
    this.idleRule = site.idleRules().apply(job.attempt());
    this.standstill = Standstill.of(job, idleRule);
  }

  public Assessment job() {
    return job;
  }

  /**
   * Whether its figures can show that it used little. With under ten samples, a short burst can
   * decide a mean.
   */
  public boolean isConclusive() {
    return (job.evidence() == Evidence.COMPLETE
            || job.counted().filter(CountedUse::isWhole).isPresent())
        && job.job().runSeconds() * 1000 >= 10 * site.samplingPeriod().toMillis()
        && !isDoubted();
  }

  /**
   * Whether its figures of CPU and memory cannot be those of its work: a node's GPU was busy, with
   * next to none of either. The work then ran outside the job's cgroup, as under Docker's daemon.
   */
  public boolean isDoubted() {
    return job.summary()
        .filter(
            summary ->
                summary.nodes().entrySet().stream()
                    .anyMatch(
                        node -> isDoubted(node.getValue(), summary.countedSeconds(node.getKey()))))
        .isPresent();
  }

  private static boolean isDoubted(NodeUsage node, double seconds) {
    return node.cpuSeconds().orElse(Double.MAX_VALUE) < DOUBTED_CORES * seconds
        && node.usedMemory().orElse(Double.MAX_VALUE) < DOUBTED_BYTES
        && node.gpus().values().stream()
            .anyMatch(gpu -> gpu.utilization().orElse(0) >= DOUBTED_LOAD);
  }

  /**
   * Whether its time limit ended it. A task of Nextflow ends itself just before, with exit code
   * 140.
   */
  public boolean isTimedOut() {
    JobState state = job.attempt().state();
    return state == JobState.TIMEOUT
        || (state == JobState.FAILED
            && job.details().ending().likelySignal() == SIGUSR2
            && job.job().runSeconds() + NEXTFLOW_LEAD
                >= job.details().timeLimit().orElse(Long.MAX_VALUE)
            && workload().filter(work -> work.kind() == Workload.Kind.NEXTFLOW).isPresent());
  }

  /**
   * Whether it waited for memory, swapped, or lost a process for lack of it. It then has none to
   * spare.
   */
  public boolean isShortOfMemory() {
    return oomKills() > 0
        || job.summary()
            .filter(
                summary ->
                    summary.symptoms().getOrDefault(Symptom.MEMORY_WAIT, 0.0) > 0
                        || summary.nodes().values().stream()
                            .anyMatch(node -> node.otherMemory().swap() > 0))
            .isPresent();
  }

  /** By the kernel's count, else by the steps that Slurm marked. */
  public double oomKills() {
    long steps =
        job.attempt().counts().steps().failed().stream()
            .filter(step -> step.state() == JobState.OUT_OF_MEMORY)
            .count();
    return Math.max(
        Math.max(
            (double) steps,
            job.counted().filter(use -> use.counts().gaps().outOfMemory()).isPresent() ? 1 : 0),
        job.summary().map(summary -> summary.symptoms().get(Symptom.OOM_KILLS)).orElse(0.0));
  }

  public Optional<Workload> workload() {
    return site.workloads().of(job.details());
  }

  public Optional<Standstill> standstill() {
    return standstill;
  }

  /** Those that have figures, by node and number. */
  public synchronized List<JobGpu> gpus() {
    if (gpus == null) {
      gpus = JobGpu.of(job);
    }
    return gpus;
  }

  public boolean isUnused(GpuUsage gpu) {
    return idleRule.isUnused(job.summary().orElseThrow(), gpu);
  }

  public int usedGpus(NodeUsage node) {
    return (int) node.gpus().values().stream().filter(gpu -> !isUnused(gpu)).count();
  }

  public boolean isUnused(String name, NodeUsage node) {
    return idleRule.isUnused(job.summary().orElseThrow(), name, node);
  }

  /**
   * The bytes that the fullest node needed resident. Slurm's own count is a sum, and so serves only
   * for one node.
   */
  public OptionalDouble peakMemory() {
    return residentMemory().mapToDouble(Share::used).max();
  }

  /** The rules that apply, in their own order. */
  public synchronized List<Rule> rules() {
    if (rules == null) {
      rules = site.rules().applying(new Facts(this));
    }
    return rules;
  }

  /** The main cause among those that the rules name. */
  public Waste waste() {
    return site.rules().waste(new Facts(this));
  }

  /** The standstill, if the rules blame that and not a lack of time for the job's timeout. */
  public Optional<Standstill> hang() {
    return isTimedOut() && rules().stream().anyMatch(Rule::namesHang) ? stop() : Optional.empty();
  }

  public Grade cpuGrade() {
    boolean stopped = stop().filter(Standstill::onlyGpus).isEmpty();
    return grade(waste -> waste == Waste.STANDSTILL ? stopped : waste.isOfCores());
  }

  public Grade gpuGrade() {
    return grade(waste -> waste != Waste.NONE && !waste.isOfCores());
  }

  /** What each node used of its memory, as the meter counts it. */
  Stream<Share> nodeMemory() {
    return nodeMemory(Efficiency::memoryOf);
  }

  /** The same with all else that it needed in memory. */
  Stream<Share> residentMemory() {
    return nodeMemory(
        node ->
            Efficiency.memoryOf(node)
                .map(
                    own ->
                        new Share(
                            Math.max(own.used(), node.otherMemory().resident()), own.available())));
  }

  private Stream<Share> nodeMemory(Function<NodeUsage, Optional<Share>> share) {
    return job.summary()
        .map(summary -> summary.nodes().values().stream().map(share))
        .orElseGet(
            () ->
                Stream.of(job.efficiency().memory())
                    .filter(_ -> job.job().allocation().nodes() == 1))
        .flatMap(Optional::stream);
  }

  int physicalCores() {
    int cpus = job.job().allocation().cpus();
    return cpus <= 1 ? cpus : Math.ceilDiv(cpus, site.threadsPerCore(job.attempt()));
  }

  List<JobGpu> unusedGpus() {
    return gpus().stream().filter(gpu -> isUnused(gpu.usage())).toList();
  }

  /**
   * When it stood still, or else when one GPU stopped or failed to begin, for which the others may
   * have waited.
   */
  private Optional<Standstill> stop() {
    int unused = unusedGpus().size();
    return standstill
        .or(() -> GpuStop.of(this).map(stop -> new Standstill(stop.after(), true)))
        .or(
            () ->
                Optional.of(new Standstill(0, true))
                    .filter(_ -> unused > 0 && unused < gpus().size()));
  }

  private Grade grade(Predicate<Waste> concerns) {
    return rules().stream()
        .filter(rule -> concerns.test(rule.waste()))
        .map(rule -> rule.severity() == Severity.CRITICAL ? Grade.BAD : Grade.FAIR)
        .max(Comparator.naturalOrder())
        .orElse(isConclusive() ? Grade.GOOD : Grade.NONE);
  }
}
