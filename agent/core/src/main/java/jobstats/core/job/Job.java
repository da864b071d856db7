package jobstats.core.job;

import java.util.List;
import java.util.Optional;

/**
 * One attempt of a job that has started. A requeued job is several of these.
 *
 * @param label the id as sacct prints it: {@code 7}, {@code 7_3} or {@code 7+1}
 * @param sluid the name of the job's cgroup from Slurm 26.05
 * @param start in seconds since 1970
 * @param end in seconds since 1970; the present if the job is running
 * @param resized whether this continues an earlier row, whose counters it inherits
 */
public record Job(
    String cluster,
    long rawId,
    String label,
    Optional<String> sluid,
    long start,
    long end,
    boolean running,
    boolean resized,
    Allocation allocation,
    String nodeList) {

  public Job {
    // A controller whose clock was set back can record an end before the start.
    end = Math.max(start, end);
  }

  public long seconds() {
    return end - start;
  }

  public List<String> nodes() {
    return HostList.expand(nodeList);
  }

  public boolean sameAttempt(Job other) {
    return rawId == other.rawId && start == other.start && end == other.end;
  }

  @Override
  public String toString() {
    return "job " + label + " on " + cluster;
  }
}
