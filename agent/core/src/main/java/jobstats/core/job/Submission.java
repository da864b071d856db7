package jobstats.core.job;

/**
 * By whom, when and how a job was submitted. What is unknown is empty, or 0.
 *
 * @param eligible when nothing but the queue kept it waiting any longer: no hold, dependency or
 *     {@code --begin}
 * @param line the command, whose words Slurm joins without their quotes
 * @param cpus as asked for, before Slurm rounds them up to whole cores
 */
public record Submission(
    long uid, long time, long eligible, String line, String directory, int cpus) {

  /** The name of the command, such as {@code sbatch}. */
  public String program() {
    String first = line.substring(0, line.contains(" ") ? line.indexOf(' ') : line.length());
    return first.substring(first.lastIndexOf('/') + 1);
  }

  /** Whether the command is {@code salloc} or {@code srun --pty}. */
  public boolean isInteractive() {
    return program().equals("salloc") || (program().equals("srun") && line.contains(" --pty"));
  }
}
