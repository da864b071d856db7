package jobstats.insight.ledger;

import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.insight.carbon.Carbon;
import jobstats.insight.carbon.Intensity;
import jobstats.insight.cpu.CpuProfile;
import jobstats.insight.gpu.Inventory;

/**
 * GUILT's estimate of a job.
 *
 * @param inventories the nodes of a cluster, which tell hardware threads from cores
 */
public record Estimator(
    CpuChoice cpus, Carbon carbon, Function<Optional<String>, Inventory> inventories) {
  /** The job's figures, or a failure that says what is missing. */
  ProcessedJob estimate(Job job, Optional<String> cluster, Optional<String> profileName) {
    List<String> nodes = job.nodes();
    if (nodes.isEmpty() || job.allocation().cpus() == 0) {
      throw new Failure("Slurm has no record of the allocated CPUs.");
    }
    Optional<CpuProfile> named = profileName.map(cpus::named);
    Set<String> names = new LinkedHashSet<>();
    double cpusPerNode = (double) job.allocation().cpus() / nodes.size();
    double kwh = 0;
    for (String node : nodes) {
      CpuProfile profile = named.orElseGet(() -> cpus.forNode(node));
      names.add(profile.name());
      kwh +=
          profile.kwh(
              inventories
                  .apply(cluster)
                  .node(node)
                  .map(known -> known.cores(cpusPerNode))
                  .orElse(cpusPerNode),
              job.seconds());
    }
    Intensity intensity =
        carbon
            .over(job.start(), job.end())
            .orElseThrow(
                () ->
                    new Failure(
                        "the carbon intensity is unknown, as "
                            + carbon.source()
                            + " has no figures for that time."));
    return new ProcessedJob(
        job.label(),
        String.join(" + ", names),
        Instant.ofEpochSecond(job.start()),
        Instant.ofEpochSecond(job.end()),
        kwh,
        OptionalDouble.of(intensity.grams(kwh)),
        intensity.mix());
  }
}
