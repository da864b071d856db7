package jobstats.insight.usage;

import java.util.List;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.energy.footprint.Fleet;
import jobstats.energy.gpu.Gres;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.capacity.Hardware;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.totals.Totals;
import jobstats.insight.workload.Workload;

/** Makes the facts of usage from assessments. Thread-safe. */
public record UsageFacts(Assessments assessments, Diagnoses diagnoses) {
  /**
   * Raise it with any change to how a fact's figures or its cause of waste are worked out. The
   * usage index then works out again every job that Slurm still has.
   */
  public static final int REVISION = 3;

  /** What is assessed of an attempt: a resized one is booked row by row. */
  public static List<Attempt> rows(Attempt attempt) {
    return attempt.rows().size() == 1 ? List.of(attempt) : attempt.sizes().toList();
  }

  public UsageFact of(Assessment assessed) {
    Job job = assessed.job();
    JobDetails details = assessed.details();
    Diagnosis diagnosis = diagnoses.of(assessed);
    return new UsageFact(
        job.rawId(),
        details.submission().time(),
        job.label(),
        details.name(),
        diagnosis.workload().map(UsageFacts::nameOf).orElse(""),
        details.submission().uid(),
        new Membership(
            job.cluster(),
            details.user(),
            details.account(),
            details.partition(),
            details.qos(),
            gpuModel(job)),
        job.start(),
        job.end(),
        diagnosis.waste(),
        Totals.ofRow(assessed),
        assessed.attempt().waited().isEmpty()
            ? QueueWait.UNKNOWN
            : new QueueWait(
                details.submission().eligible(),
                job.allocation().cpus(),
                Fleet.cards(job.allocation()),
                details.timeLimit().orElse(0)));
  }

  /**
   * Such as {@code a100}, {@code a100+v100}, or {@code a100+gpu} if only some of the GPUs have a
   * type.
   */
  static String recordedModels(Allocation held) {

    return String.join("+", held.gpuTypes().keySet())
        + (!held.gpuTypes().isEmpty() && held.untypedGpus() > 0 ? "+" + Hardware.UNTYPED : "");
  }

  /** Where accounting has no type, that of the job's first node as it is now. */
  private String gpuModel(Job job) {
    Allocation held = job.allocation();
    if (!held.usesGpu() || !held.gpuTypes().isEmpty()) {
      return recordedModels(held);
    }
    List<String> types =
        diagnoses.firstNode().apply(job).stream()
            .flatMap(node -> node.gpus().stream())
            .map(Gres::name)
            .distinct()
            .toList();
    return types.size() == 1 ? types.getFirst() : Hardware.UNTYPED;
  }

  /** A rule and a script of one name are not the same work. */
  private static String nameOf(Workload workload) {
    return workload.kind() == Workload.Kind.SCRIPT || workload.kind() == Workload.Kind.PATTERN
        ? workload.name()
        : workload.name() + " (" + workload.kind().noun() + ")";
  }
}
