package jobstats.core.job;

/**
 * What Slurm itself counted in a job's steps. Each is 0 if it is unknown, as in Slurm.
 *
 * @param peakBytes the sum of the peaks of the tasks that ran together
 */
public record SlurmCounts(double cpuSeconds, double peakBytes) {
  public static final SlurmCounts NONE = new SlurmCounts(0, 0);

  public SlurmCounts then(SlurmCounts later) {
    return new SlurmCounts(cpuSeconds + later.cpuSeconds, Math.max(peakBytes, later.peakBytes));
  }
}
