package jobstats.node.cgroup;

import java.util.HashMap;
import java.util.Map;
import jobstats.node.collect.KernelFile;

/**
 * The CPU time of a job's slurmstepd processes, which its cgroup counts and Slurm's TotalCPU does
 * not. Only cgroup v2 keeps it apart. What is not seen here stays in the job's time.
 */
final class StepDaemons {
  private static final int MOST_AT_ONCE = 16;
  private static final int MOST_KEPT = 256;

  private final Map<String, Double> byStep = new HashMap<>();

  /** Of the steps that {@code job} has now, and those that have gone. NaN if none was seen. */
  double cpuSeconds(KernelFile file, JobCgroup job) {
    job.steps().stream()
        .filter(step -> byStep.size() < MOST_KEPT || byStep.containsKey(step))
        .limit(MOST_AT_ONCE)
        .forEach(
            step -> {
              double seconds =
                  file.load(job.directory(), step + "/slurm/cpu.stat").field("usage_usec") / 1e6;
              if (!Double.isNaN(seconds)) {
                byStep.merge(step, seconds, Math::max);
              }
            });
    return byStep.values().stream().reduce(Double::sum).orElse(Double.NaN);
  }
}
