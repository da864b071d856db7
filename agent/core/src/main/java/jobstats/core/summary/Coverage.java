package jobstats.core.summary;

/**
 * How much of a job its samples cover.
 *
 * @param nodes the nodes with a sample within three sampling periods of the job's end
 * @param gpus the same for GPUs
 * @param complete whether those are as many as were allocated
 * @param last whether, besides, every one has its last possible sample, so that no more can come
 * @param whole whether, besides being complete, no series starts late or has a hole
 */
public record Coverage(int nodes, int gpus, boolean complete, boolean last, boolean whole) {}
