package jobstats.core.job;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one row of Slurm's accounting says of a job that has started, or all rows of one {@link
 * Attempt}.
 *
 * @param label the id as sacct prints it: {@code 7}, {@code 7_3} or {@code 7+1}
 * @param sluid the name of the job's cgroup from Slurm 26.05
 * @param start in seconds since 1970
 * @param end in seconds since 1970; the present if the job is running
 * @param suspended the seconds between the two in which it was suspended
 * @param resized whether this continues an earlier row, whose counters it inherits
 */
public record Job(
    String cluster,
    long rawId,
    String label,
    Optional<String> sluid,
    long start,
    long end,
    long suspended,
    boolean running,
    boolean resized,
    Allocation allocation,
    String nodeList) {
  public Job {
    // A controller whose clock was set back can record an end before the start.
    end = Math.max(start, end);
    // Until a job resumes, Slurm keeps in that column the time at which its run time stopped.
    suspended =
        Math.clamp(suspended >= Math.max(1, start) ? end - suspended : suspended, 0, end - start);
  }

  /** The seconds from its start to its end. */
  public long span() {
    return end - start;
  }

  /** The seconds in which it ran, which is Slurm's Elapsed. */
  public long runSeconds() {
    return span() - suspended;
  }

  public List<String> nodes() {
    return HostList.expand(nodeList);
  }

  /** Its nodes without their domains. */
  public Set<String> shortNodes() {
    return nodes().stream().map(HostList::shortName).collect(Collectors.toSet());
  }

  /** What exporters may call it. */
  public List<String> ids() {
    return Stream.concat(Stream.of(Long.toString(rawId)), sluid.stream()).toList();
  }

  public static List<String> ids(Collection<Job> jobs) {
    return jobs.stream().flatMap(job -> job.ids().stream()).distinct().toList();
  }

  /** A stretch of its time. */
  public Job between(long from, long to) {
    long first = Math.clamp(from, start, end);
    return new Job(
        cluster,
        rawId,
        label,
        sluid,
        first,
        Math.min(to, end),
        suspended,
        running,
        resized || first > start,
        allocation,
        nodeList);
  }

  /** A running job, as it would be at {@code time}. */
  public Job until(long time) {
    return new Job(
        cluster,
        rawId,
        label,
        sluid,
        start,
        time,
        suspended,
        running,
        resized,
        allocation,
        nodeList);
  }

  public boolean sameAttempt(Job other) {
    return rawId == other.rawId && start == other.start && end == other.end;
  }

  /** Jobs are the keys of many maps, and the allocation is slow to hash. */
  @Override
  public int hashCode() {
    return 31 * Long.hashCode(rawId << 20 ^ start) + nodeList.hashCode();
  }

  @Override
  public String toString() {
    return "job " + label + " on " + cluster;
  }
}
