package jobstats.insight.advice;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.process.Background;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.script.Request;

/**
 * Advises on the jobs of one cluster, for every surface. It asks Slurm nothing until it is asked
 * itself.
 */
public record Adviser(RunHistorySource runs, Cluster cluster, Supplier<GpuCatalogue> catalogue) {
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
    return new AdvisedJob(
            request,
            run.asked().askedBy(request),
            job.details().account(),
            job.details()::qos,
            others.with(Stream.concat(siblings.stream(), Stream.of(run)).toList()))
        .advice(aspects, cluster, catalogue);
  }
}
