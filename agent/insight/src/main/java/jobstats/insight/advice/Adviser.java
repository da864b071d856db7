package jobstats.insight.advice;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.process.Background;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.script.Request;

/**
 * Advises on the jobs of one cluster, for every surface. It asks Slurm nothing until it is asked
 * itself.
 */
public record Adviser(
    RunHistorySource past,
    Cluster cluster,
    Supplier<GpuCatalogue> catalogue,
    Duration samplingPeriod) {
  public static Adviser of(Config config, Cluster cluster, RunHistorySource past) {
    return new Adviser(
        past, cluster, () -> GpuCatalogue.of(config), config.prometheus().samplingPeriod());
  }

  /**
   * For the script of {@code job}; a {@link Failure} if its other runs cannot be read. {@code
   * siblings} are other tasks of its array, of which less is stored than is known.
   */
  public Advice advise(Assessment job, List<PastRun> siblings, Set<Aspect> aspects) {
    Attempt attempt = job.attempt();
    String label = job.job().label();
    // One script asks for all components of a heterogeneous job.
    Background<Request> asked =
        Background.start(() -> label.contains("+") ? Request.UNKNOWN : past.request(attempt));
    History others =
        History.tellsScript(job.details().name())
            ? past.history(attempt)
            : label.contains("_")
                ? past.history(attempt).ofArray(label)
                : new History(List.of(), 0);
    PastRun run = PastRun.of(job, samplingPeriod);
    Request request = asked.get();
    return new AdvisedJob(
            request,
            run.size().askedBy(request),
            job.details().account(),
            job.details()::qos,
            others.with(Stream.concat(siblings.stream(), Stream.of(run)).toList()))
        .advice(aspects, cluster, catalogue);
  }

  /** How many of the job's CPUs are threads of one core. */
  public int threadsPerCore(Attempt job) {
    return cluster.threadsPerCore(job);
  }
}
