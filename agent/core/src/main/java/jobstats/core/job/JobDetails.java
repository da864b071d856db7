package jobstats.core.job;

import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * What Slurm's accounting says of a job that has started. Its texts are the user's own, unescaped,
 * and empty where unknown.
 *
 * @param timeLimit in seconds; empty if there is none, or if it is the partition's
 * @param requestedMemory in bytes, over all nodes
 * @param cpuSeconds Slurm's own count, over all steps
 * @param maxRss Slurm's own peak of the largest task, in bytes
 */
public record JobDetails(
    Job job,
    String user,
    String account,
    String name,
    JobState state,
    String partition,
    String qos,
    OptionalLong timeLimit,
    OptionalDouble requestedMemory,
    OptionalDouble cpuSeconds,
    OptionalDouble maxRss) {
  /** The bytes that the job held over all nodes, which can be more than it asked for. */
  public OptionalDouble memory() {
    return job.allocation().memory().isPresent() ? job.allocation().memory() : requestedMemory;
  }

  /** These details, with what Slurm counted in the job's steps. */
  public JobDetails withSlurmUsage(OptionalDouble cpuSeconds, OptionalDouble maxRss) {
    return new JobDetails(
        job,
        user,
        account,
        name,
        state,
        partition,
        qos,
        timeLimit,
        requestedMemory,
        cpuSeconds,
        maxRss);
  }
}
