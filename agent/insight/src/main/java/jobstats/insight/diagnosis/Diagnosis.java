package jobstats.insight.diagnosis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jobstats.core.job.JobState;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.Share;
import jobstats.insight.workload.Workload;
import org.jspecify.annotations.Nullable;

/** What went wrong in one job. Notes, advice, usage and colours all read this. */
public final class Diagnosis {
  private final Assessment job;
  private final Diagnoses site;
  private final IdleRule idleRule;
  private final Optional<Standstill> standstill;
  private @Nullable List<Rule> rules;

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
    // Slurm loses the CPU time of processes that it had to kill.
    return (job.evidence() == Evidence.COMPLETE
            || (job.evidence() == Evidence.SLURM && job.attempt().state() == JobState.COMPLETED))
        && job.job().runSeconds() * 1000 >= 10 * site.samplingPeriod().toMillis();
  }

  public Optional<Workload> workload() {
    return site.workloads().of(job.details());
  }

  public Optional<Standstill> standstill() {
    return standstill;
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

  /** The bytes of the fullest node. Slurm's own count is a sum, and so serves only for one node. */
  public OptionalDouble peakMemory() {
    return nodeMemory().mapToDouble(Share::used).max();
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
    return rules().stream()
        .map(Rule::waste)
        .filter(waste -> waste != Waste.NONE)
        .min(Comparator.naturalOrder())
        .orElse(Waste.NONE);
  }

  /** The standstill, if the rules blame that and not a lack of time for the job's timeout. */
  public Optional<Standstill> hang() {
    return standstill.filter(
        _ ->
            job.attempt().state() == JobState.TIMEOUT
                && rules().stream().anyMatch(Rule::namesHang));
  }

  public Grade cpuGrade() {
    boolean stopped = standstill.filter(Standstill::onlyGpus).isEmpty();
    return grade(waste -> waste == Waste.STANDSTILL ? stopped : waste.isOfCores());
  }

  public Grade gpuGrade() {
    return grade(waste -> waste != Waste.NONE && !waste.isOfCores());
  }

  /** What each node used of its memory. */
  Stream<Share> nodeMemory() {
    return job.summary()
        .map(summary -> summary.nodes().values().stream().map(Efficiency::memoryOf))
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

  private Grade grade(Predicate<Waste> concerns) {
    return rules().stream()
        .filter(rule -> concerns.test(rule.waste()))
        .map(rule -> rule.severity() == Severity.CRITICAL ? Grade.BAD : Grade.FAIR)
        .max(Comparator.naturalOrder())
        .orElse(isConclusive() ? Grade.GOOD : Grade.NONE);
  }
}
