package jobstats.insight.assessment;

import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.js1.SummaryJson;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Metrics;
import jobstats.core.summary.Activity;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.text.Figures;
import jobstats.energy.job.EnergyBill;

/**
 * All that can be said of one attempt, and what that rests on.
 *
 * @param stored whether all of it is from the store, so that more effort would add nothing
 */
public record Assessment(
    Attempt attempt,
    SummaryLookup lookup,
    Evidence evidence,
    Efficiency efficiency,
    Consumption hours,
    EnergyBill bill,
    boolean stored) {
  /** From what was found for each of the attempt's rows, else from Slurm's counts. */
  public static Assessment of(
      Attempt attempt,
      Map<Job, SummaryLookup> byRow,
      SlurmCounts counts,
      EnergyBill bill,
      boolean stored) {
    SummaryLookup lookup = SummaryLookup.of(attempt, byRow);
    Optional<Summary> whole = lookup.withNodes();
    CountedUse counted = new CountedUse(attempt, counts);
    Efficiency efficiency = whole.isPresent() ? Efficiency.of(whole.get()) : counted.efficiency();
    boolean resized = attempt.rows().size() > 1;
    boolean incomplete = whole.isPresent() && whole.get().seen().incomplete();
    Consumption hours = Consumption.NONE;
    for (Row row : attempt.rows()) {
      Optional<Summary> own =
          resized ? Objects.requireNonNull(byRow.get(row.job())).withNodes() : whole;
      Efficiency its =
          resized && whole.isPresent()
              ? own.map(Efficiency::of).orElse(Efficiency.UNKNOWN)
              : efficiency;
      incomplete |= own.isPresent() && Evidence.lacksDevices(row.job(), own.get());
      Consumption ofRow =
          own.isPresent()
              ? Consumption.of(row.job(), own.get(), its)
              : Consumption.of(row.job(), its);
      hours = resized ? hours.plus(ofRow) : ofRow;
    }
    if (resized) {
      // A GPU that the job gave back counts only for the time that it had it.
      Optional<Share> load = hours.gpus().usedShare();
      efficiency =
          new Efficiency(efficiency.cpu(), efficiency.memory(), load, efficiency.gpuMemory());
    }

    Evidence evidence =
        whole.isPresent()
            ? (incomplete ? Evidence.INCOMPLETE : Evidence.COMPLETE)
            : counted.exists() ? Evidence.SLURM : Evidence.NONE;
    Attempt withCounts =
        evidence == Evidence.SLURM
            ? new Attempt(attempt.job(), attempt.details(), attempt.rows(), counts)
            : attempt;
    return new Assessment(withCounts, lookup, evidence, efficiency, hours, bill, stored);
  }

  public Job job() {
    return attempt.job();
  }

  public JobDetails details() {
    return attempt.details();
  }

  public Optional<Summary> summary() {
    return lookup.withNodes();
  }

  /** Empty unless its figures are Slurm's own counts. */
  public Optional<CountedUse> counted() {
    return evidence == Evidence.SLURM
        ? Optional.of(new CountedUse(attempt, attempt.counts()))
        : Optional.empty();
  }

  public Activity activity() {
    return summary().map(Summary::activity).orElse(Activity.NONE);
  }

  public boolean lacksSummaryAs(SummaryLookup.Cause cause) {
    return lookup instanceof SummaryLookup.Missing missing && missing.cause() == cause;
  }

  /** The run time, of the time limit. */
  public Optional<Share> time() {
    return Share.of((double) job().runSeconds(), (double) details().timeLimit().orElse(0));
  }

  /** How many cores had work, on average. */
  public OptionalDouble busyCores() {
    double cores = summary().isPresent() ? 0 : job().allocation().cpus();
    for (NodeUsage node : summary().map(Summary::nodes).orElse(Map.of()).values()) {
      cores += node.cpus().orElse(0);
    }
    return efficiency.cpu().isPresent()
        ? OptionalDouble.of(cores * efficiency.cpu().get().percent() / 100)
        : OptionalDouble.empty();
  }

  public boolean usesGpu() {
    return job().allocation().usesGpu()
        || efficiency.gpu().isPresent()
        || efficiency.gpuMemory().isPresent();
  }

  /** Sentences on what the figures rest on, unless that is a complete summary of the job alone. */
  public Optional<String> caveat() {
    return Stream.concat(lack().stream(), sharedGpu().stream()).reduce((a, b) -> a + " " + b);
  }

  private Optional<String> sharedGpu() {
    return summary()
        .filter(seen -> job().allocation().sharesGpu() && seen.gpusSeen() > 0)
        .map(
            _ ->
                "The job had only a share of a GPU. The GPU's load and memory are those of the"
                    + " whole card, which other jobs may have used too. The job's own part is not"
                    + " known.");
  }

  private Optional<String> lack() {
    if (attempt.isRunaway()) {
      return Optional.of(
          "This is a runaway job: Slurm's accounting has no end for it, but it does not run. It"
              + " counts for no longer than its time limit. An administrator can end it with"
              + " `sacctmgr show runawayjobs`.");
    }
    boolean monitored = !lacksSummaryAs(SummaryLookup.Cause.NOT_MONITORED);
    return switch (evidence) {
      case COMPLETE -> Optional.empty();
      case INCOMPLETE ->
          Optional.of(
              "The data is incomplete: "
                  + extent()
                  + ". The job may have used more than is shown.");
      case SLURM ->
          Optional.of(
              "These figures are Slurm's own counts"
                  + (monitored ? ", as the job has no summary" : "")
                  + ". Memory is the sum of the tasks' peaks, in which newer Slurm counts page"
                  + " cache too."
                  + counted().orElseThrow().caveats()
                  + countedGpus()
                  + (monitored ? " " + whyNoSummary() : ""));
      case NONE ->
          Optional.of(
              monitored
                  ? "The job has no summary, and Slurm has no counts for it. " + whyNoSummary()
                  : whyNoSummary());
    };
  }

  private String countedGpus() {
    return (efficiency.gpu().isPresent()
            ? " GPU load is that of the busiest step, which Slurm may take at its peak."
            : "")
        + (attempt.counts().gpuBytes() > 0
            ? " The GPUs held " + Figures.size(attempt.counts().gpuBytes()) + "."
            : "");
  }

  private String extent() {
    int reported =
        lookup instanceof SummaryLookup.Found found
            ? SummaryJson.read(found.document()).gpusSeen()
            : 0;
    if (attempt.rows().size() == 1 && job().allocation().holdsFewerThan(reported)) {
      return "the exporter gives this job %s, but Slurm gave it %s, so its GPU use is not known"
          .formatted(Figures.count(reported, "GPU"), job().allocation().gpus());
    }
    if (hours.cores().seen() == 0 && hours.gpus().seen() == 0) {
      return "it lacks some of the job's nodes or GPUs, or its end";
    }
    // A MIG slice has samples, but no load.
    boolean gpus =
        hours.gpus().held() > 0
            && (efficiency.gpu().isPresent() || efficiency.gpuMemory().isEmpty());
    return "its samples cover "
        + seen(hours.cores())
        + " of the job's core-hours"
        + (gpus ? " and " + seen(hours.gpus()) + " of its GPU-hours" : "");
  }

  private static String seen(ResourceHours hours) {
    double percent = hours.seenShare().map(Share::percent).orElse(0.0);
    return Figures.percent(percent < 100 ? Math.min(99, percent) : 100);
  }

  private String whyNoSummary() {
    if (!(lookup instanceof SummaryLookup.Missing(SummaryLookup.Cause cause, String detail))) {
      return "Its summary is empty.";
    }
    return switch (cause) {
      case NOT_STORED -> "None is stored.";
      case NOT_MONITORED ->
          job().running()
              ? "Slurm counts what a job used once it has ended."
              : "Slurm has no counts for the job.";
      case TOO_SHORT ->
          job().running()
              ? "It has only just started; try again in a few minutes."
              : "It was too short to be sampled.";
      case NO_DATA ->
          "Prometheus has no data for it"
              + (detail.isEmpty() ? "." : ": " + detail.replace('\n', ' '));
      case CORRUPT -> "What is stored cannot be read: " + detail + ".";
      case FAILED ->
          (detail.startsWith("Prometheus ") ? "" : "Asking Prometheus failed: ")
              + detail.replace('\n', ' ');
    };
  }

  /**
   * This with the reason why Prometheus has no data for the job, which takes a dozen queries to
   * find.
   */
  public Assessment explained(Metrics prometheus, Instant now) {
    if (!lacksSummaryAs(SummaryLookup.Cause.NO_DATA)) {
      return this;
    }
    SummaryLookup reason =
        new SummaryLookup.Missing(
            SummaryLookup.Cause.NO_DATA, new Absence(prometheus).of(job(), now));
    return new Assessment(attempt, reason, evidence, efficiency, hours, bill, stored);
  }
}
