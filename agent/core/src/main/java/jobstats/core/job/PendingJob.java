package jobstats.core.job;

/**
 * A job that nothing but the queue keeps waiting, or the tasks of an array that wait so.
 *
 * @param partitions with commas between them, if it may run in several
 * @param eligible since when, in seconds since 1970
 * @param request of each task
 */
public record PendingJob(String partitions, long eligible, Allocation request, long tasks) {
  public String firstPartition() {
    return partitions.split(",", -1)[0];
  }
}
