package jobstats.core.job;

/**
 * Why a job may have used more than {@link SlurmCounts} say, as far as its steps tell.
 *
 * @param killed a step was killed or lost. Slurm can lose the CPU time of its child processes.
 * @param outOfMemory a step ran out of memory, whatever Slurm last saw of it
 * @param outsideSrun it had several nodes and ran mostly no step on them, as if it used ssh
 * @param briefSteps a tenth of its time was in steps that Slurm polled once or twice at most
 * @param extraBytes what the peak lacks, should all steps that overlap have had theirs at once
 */
public record CountGaps(
    boolean killed,
    boolean outOfMemory,
    boolean outsideSrun,
    boolean briefSteps,
    double extraBytes) {
  public static final CountGaps NONE = new CountGaps(false, false, false, false, 0);

  CountGaps and(CountGaps other) {
    return new CountGaps(
        killed || other.killed,
        outOfMemory || other.outOfMemory,
        outsideSrun || other.outsideSrun,
        briefSteps || other.briefSteps,
        Math.max(extraBytes, other.extraBytes));
  }
}
