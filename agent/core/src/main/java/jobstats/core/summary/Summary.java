package jobstats.core.summary;

import java.util.Map;

/**
 * What one job used.
 *
 * @param seconds the job's end less its start
 * @param incomplete whether some of the job's nodes or GPUs lack data at its end
 */
public record Summary(Map<String, NodeUsage> nodes, long seconds, int gpus, boolean incomplete) {}
