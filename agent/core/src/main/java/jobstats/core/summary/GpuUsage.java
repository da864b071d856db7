package jobstats.core.summary;

import java.util.OptionalDouble;

/**
 * What a job used of one GPU. Sizes are in bytes.
 *
 * @param utilization the mean load in percent
 */
public record GpuUsage(
    OptionalDouble totalMemory, OptionalDouble usedMemory, OptionalDouble utilization) {}
