package jobstats.core.summary;

/**
 * How far a job's samples reach.
 *
 * @param nodes the nodes with a sample within three sampling periods of the job's end
 * @param gpus the same for GPUs
 * @param reachesEnd whether those are as many as were allocated
 * @param last whether, besides, every one has its last possible sample, so that no more can come
 * @param nodesFinal whether jobstats-node has served the final values of every node, so that a GPU
 *     which is missing had no owner, and is not merely late
 * @param seen the share of the run time that has samples, on the node or GPU where it is least
 */
public record Coverage(
    int nodes, int gpus, boolean reachesEnd, boolean last, boolean nodesFinal, double seen) {
  /** Whether no series is missing, starts late, ends early or has a hole. */
  public boolean whole() {
    return reachesEnd && seen == 1;
  }
}
