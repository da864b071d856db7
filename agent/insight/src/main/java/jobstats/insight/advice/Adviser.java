package jobstats.insight.advice;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;
import jobstats.core.process.Background;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;
import jobstats.insight.workload.Launcher;

/**
 * Advises on the jobs of one cluster, for every surface. It asks Slurm nothing until it is asked
 * itself.
 */
public record Adviser(RunHistorySource runs, Cluster cluster, Supplier<GpuCatalogue> catalogue) {
  /** All that is advised without a note to call for it. */
  public static final Set<Aspect> SAVINGS =
      Set.copyOf(EnumSet.complementOf(EnumSet.of(Aspect.MORE_CORES)));

  /**
   * For the job's script; a {@link Failure} if its other runs cannot be read. {@code siblings} are
   * other tasks of its array, of which less is stored than is known.
   */
  public Advice advise(Diagnosis diagnosis, List<PastRun> siblings, Set<Aspect> aspects) {
    Assessment job = diagnosis.job();
    Attempt attempt = job.attempt();
    String label = job.job().label();
    // One script asks for all components of a heterogeneous job.
    Background<Request> pending =
        Background.start(() -> label.contains("+") ? Request.UNKNOWN : runs.request(attempt));
    History others = runs.history(attempt);
    PastRun run = PastRun.of(diagnosis);
    Request request = pending.get();
    return advise(
        attempt.details(),
        attempt.details()::qos,
        request,
        run.asked(),
        others.with(Stream.concat(siblings.stream(), Stream.of(run)).toList()),
        aspects,
        cluster,
        catalogue);
  }

  /** For the next of some runs, if it asks for what the latest did. {@code qos} is that run's. */
  public Advice advise(Attempt latest, Supplier<String> qos, History history) {
    JobDetails details = latest.details();
    Request request = latest.job().label().contains("+") ? Request.UNKNOWN : runs.request(latest);
    ResourceRequest held =
        Launcher.of(details).isTool() ? history.usualRequest() : ResourceRequest.of(latest);
    return advise(details, qos, request, held, history, SAVINGS, cluster, catalogue);
  }

  /** The same without asking for a script, of which a workflow has one for each task. */
  static Advice onTasks(WorkloadRuns tasks, Cluster cluster) {
    Set<Aspect> aspects = EnumSet.of(Aspect.MEMORY, Aspect.TIME, Aspect.CORES);
    JobDetails job = tasks.latest().details();
    if (Launcher.of(job).isTool()) {
      // Idle GPUs get no line here, but a remark.
      aspects.add(Aspect.GPUS);
    }
    return advise(
        job,
        job::qos,
        // Nextflow has each task warned so, and the warning ends it.
        Launcher.of(job) == Launcher.NEXTFLOW
            ? Request.UNKNOWN.with(Option.SIGNAL, "B:USR2@30")
            : Request.UNKNOWN,
        tasks.history().usualRequest(),
        tasks.history(),
        aspects,
        cluster,
        GpuCatalogue::builtIn);
  }

  private static Advice advise(
      JobDetails job,
      Supplier<String> qos,
      Request request,
      ResourceRequest held,
      History history,
      Set<Aspect> aspects,
      Cluster cluster,
      Supplier<GpuCatalogue> catalogue) {
    AdvisedJob advised =
        new AdvisedJob(request, held.askedBy(request), JobOwner.of(job), qos, history);
    Function<Set<Aspect>, Advice> adviser = some -> advised.advice(some, cluster, catalogue);
    Launcher launcher = Launcher.of(job);
    return launcher.isTool()
        ? new ToolAdviser(launcher, advised, aspects, adviser).advice()
        : adviser.apply(aspects);
  }
}
