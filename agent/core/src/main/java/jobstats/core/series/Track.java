package jobstats.core.series;

import jobstats.core.job.Job;

/**
 * A stretch of one quantity of one job on one node or GPU, in our units. It is never empty.
 *
 * @param gpu the GPU's key, or empty for a quantity of the node
 * @param model the GPU's name, if the exporter gives one
 */
public record Track(
    Job job,
    String exporter,
    String node,
    String gpu,
    String model,
    Quantity quantity,
    Samples samples) {}
