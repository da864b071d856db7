package jobstats.insight.advice;

import java.util.Map;
import java.util.Optional;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;

/**
 * The jobs of one partition that are of about one size, and so should wait about as long.
 *
 * @param gpuType empty for any
 * @param bytes over all nodes; 0 for any
 * @param seconds of the time limit; 0 for any
 */
public record SimilarJobs(
    String partition, long cpus, long gpus, String gpuType, long bytes, long seconds) {
  private static final double FACTOR = 1.5;
  private static final double MEMORY_FACTOR = 2;

  /** From {@code least} to {@code most}, both included. */
  public record Band(double least, double most) {
    static Band around(long wanted, double factor) {
      return new Band((double) wanted / factor, (double) wanted * factor);
    }

    boolean has(double value) {
      return value >= least && value <= most;
    }
  }

  public Band cpuBand() {
    return Band.around(cpus, FACTOR);
  }

  public Band gpuBand() {
    return Band.around(gpus, FACTOR);
  }

  public Optional<Band> byteBand() {
    return Optional.of(Band.around(bytes, MEMORY_FACTOR)).filter(_ -> bytes > 0);
  }

  public Optional<Band> secondBand() {
    return Optional.of(Band.around(seconds, FACTOR)).filter(_ -> seconds > 0);
  }

  public Optional<String> model() {
    return Optional.of(gpuType).filter(type -> gpus > 0 && !type.isEmpty());
  }

  /** By what the attempt asked for, where accounting has that, as Slurm may have given it more. */
  public boolean includes(Attempt attempt) {
    Allocation held = attempt.job().allocation();
    JobDetails details = attempt.details();
    int asked = details.submission().cpus();
    double memory = details.requestedMemory().orElse(held.memory().orElse(0));
    return details.partition().equals(partition)
        && cpuBand().has(asked > 0 ? asked : held.cpus())
        && gpuBand().has(held.gpus())
        && model().stream().allMatch(held.gpuTypes()::containsKey)
        && byteBand().stream().allMatch(band -> band.has(memory))
        && secondBand().stream().allMatch(band -> band.has((double) details.timeLimit().orElse(0)));
  }

  /** Those of the API's {@code /waits}. */
  public Map<String, Optional<String>> arguments(Optional<String> cluster) {
    return Map.of(
        "cluster", cluster,
        "partition", Optional.of(partition),
        "cpus", Optional.of("" + cpus),
        "gpus", Optional.of("" + gpus),
        "gpu_type", Optional.of(gpuType),
        "memory_bytes", Optional.of("" + bytes),
        "time_minutes", Optional.of("" + seconds / 60));
  }
}
