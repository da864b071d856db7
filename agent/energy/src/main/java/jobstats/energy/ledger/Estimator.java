package jobstats.energy.ledger;

import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.cpu.CpuProfile;
import jobstats.energy.gpu.Inventories;

/** GUILT's estimate of a job. */
public record Estimator(CpuChoice cpus, Carbon carbon, Inventories inventories) {
  /** The job's figures, or a failure that says what is missing. */
  ProcessedJob estimate(Job job, Optional<String> profileName) {
    if (job.nodes().isEmpty() || job.allocation().cpus() == 0) {
      throw new Failure("Slurm has no record of the allocated CPUs.");
    }
    Optional<CpuProfile> named = profileName.map(cpus::named);
    Set<String> names = new LinkedHashSet<>();
    double kwh = 0;
    for (String node : job.nodes()) {
      CpuProfile profile = named.orElseGet(() -> cpus.forNode(node));
      names.add(profile.name());
      kwh += profile.kwh(cores(job, node), job.runSeconds());
    }
    String gap =
        "the carbon intensity is unknown, as " + carbon.source() + " has no figures for that time.";
    Intensity intensity = carbon.over(job.start(), job.end()).orElseThrow(() -> new Failure(gap));
    return new ProcessedJob(
        job.label(),
        String.join(" + ", names),
        Instant.ofEpochSecond(job.start()),
        Instant.ofEpochSecond(job.end()),
        kwh,
        OptionalDouble.of(intensity.grams(kwh)),
        intensity.mix());
  }

  private double cores(Job job, String node) {
    try {
      return inventories.of(job.cluster()).cores(job, node);
    } catch (Failure e) {
      throw Failure.of("cannot tell threads from cores", e);
    }
  }
}
