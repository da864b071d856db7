package jobstats.node.cgroup;

/**
 * A job that has a cgroup here.
 *
 * @param id its number or its SLUID, as the cgroup is named
 * @param since when the cgroup was first seen
 * @param number empty until it is known
 * @param node Slurm's name for this node, if the cgroup's path has it; else empty
 * @param path the cgroup's, as {@code /proc/PID/cgroup} spells it
 * @param hasLastingStep whether it has a batch or an extern step, which lasts for a whole attempt
 */
public record LiveJob(
    String id, long since, String number, String node, String path, boolean hasLastingStep) {
  /** What stays the same for as long as the cgroup is there. */
  public record Key(String id, long since) {}

  public Key key() {
    return new Key(id, since);
  }

  /** Whether a process whose {@code /proc/PID/cgroup} is {@code cgroups} belongs to this job. */
  public boolean isIn(String cgroups) {
    return cgroups.contains(":" + path + "/") || (cgroups + "\n").contains(":" + path + "\n");
  }
}
