package jobstats.insight.usage;

/**
 * What stood in the queue until a job started.
 *
 * @param eligible since when, in seconds since 1970; 0 if that is unknown
 * @param cards its GPUs in whole cards
 * @param timeLimit in seconds; 0 if it has none
 */
public record QueueWait(long eligible, double cores, double cards, long timeLimit) {
  public static final QueueWait UNKNOWN = new QueueWait(0, 0, 0, 0);
}
