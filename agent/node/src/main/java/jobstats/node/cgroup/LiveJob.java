package jobstats.node.cgroup;

/**
 * A job that has a cgroup here.
 *
 * @param id its number or its SLUID, as the cgroup is named
 * @param since tells its attempts apart
 * @param number empty until it is known
 * @param node Slurm's name for this node, if the cgroup's path has it; else empty
 */
public record LiveJob(String id, long since, String number, String node) {}
