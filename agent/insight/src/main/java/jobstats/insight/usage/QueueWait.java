package jobstats.insight.usage;

/**
 * What stood in the queue until a job started.
 *
 * @param eligible since when, in seconds since 1970; 0 if that is unknown
 * @param cards its GPUs in whole cards
 */
public record QueueWait(long eligible, double cores, double cards) {
  public static final QueueWait UNKNOWN = new QueueWait(0, 0, 0);
}
