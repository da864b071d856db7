package jobstats.node.cgroup;

import java.util.List;

/**
 * A job that has a cgroup here.
 *
 * @param id its number or its SLUID, as the cgroup is named
 * @param since when it was first seen
 * @param number empty until it is known
 * @param node Slurm's name for this node, if the cgroup's path has it; else empty
 * @param path the cgroup's, as {@code /proc/PID/cgroup} spells it
 */
public record LiveJob(String id, long since, String number, String node, String path, Steps steps) {
  /** The steps that have been seen of it here. */
  public enum Steps {
    NONE,
    /**
     * Neither a batch nor an extern step, as on a job's other nodes without {@code
     * PrologFlags=Contain}. Slurm removes the cgroup whenever no step runs, and makes it anew.
     */
    PASSING,
    /** A batch or an extern step, which lasts for a whole attempt. */
    LASTING;

    static Steps of(List<String> names) {
      if (names.contains("step_batch") || names.contains("step_extern")) {
        return LASTING;
      }
      return names.isEmpty() ? NONE : PASSING;
    }
  }

  /** What stays the same for as long as it is watched, also between two steps. */
  public record Key(String id, long since) {}

  public Key key() {
    return new Key(id, since);
  }

  /** Whether a process whose {@code /proc/PID/cgroup} is {@code cgroups} belongs to this job. */
  public boolean isIn(String cgroups) {
    return cgroups.contains(":" + path + "/") || (cgroups + "\n").contains(":" + path + "\n");
  }
}
