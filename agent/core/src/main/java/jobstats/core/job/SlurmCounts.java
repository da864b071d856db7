package jobstats.core.job;

/**
 * What Slurm itself counted in a job's steps. Each is 0 if it is unknown, as in Slurm.
 *
 * @param peakBytes the sum of the peaks of the tasks that ran together
 * @param gpuLoad the sum over its GPUs, in percent, in its busiest step
 * @param gpuBytes the same for their memory
 * @param readBytes by all its processes, from any file system, cache or pipe
 * @param steps empty unless they were asked for
 */
public record SlurmCounts(
    double cpuSeconds,
    double peakBytes,
    double gpuLoad,
    double gpuBytes,
    double readBytes,
    double writtenBytes,
    Steps steps,
    CountGaps gaps) {
  public static final SlurmCounts NONE = new SlurmCounts(0, 0, 0, 0, 0, 0);

  /** Without steps. */
  public SlurmCounts(
      double cpuSeconds,
      double peakBytes,
      double gpuLoad,
      double gpuBytes,
      double readBytes,
      double writtenBytes) {
    this(
        cpuSeconds,
        peakBytes,
        gpuLoad,
        gpuBytes,
        readBytes,
        writtenBytes,
        Steps.NONE,
        CountGaps.NONE);
  }

  public SlurmCounts withCpuSeconds(double seconds) {
    return new SlurmCounts(
        seconds, peakBytes, gpuLoad, gpuBytes, readBytes, writtenBytes, steps, gaps);
  }

  public SlurmCounts then(SlurmCounts later) {
    return new SlurmCounts(
        cpuSeconds + later.cpuSeconds,
        Math.max(peakBytes, later.peakBytes),
        Math.max(gpuLoad, later.gpuLoad),
        Math.max(gpuBytes, later.gpuBytes),
        readBytes + later.readBytes,
        writtenBytes + later.writtenBytes,
        steps.then(later.steps),
        gaps.and(later.gaps));
  }
}
