package jobstats.node.cgroup;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jobstats.node.collect.KernelFile;

/**
 * The CPU time of a job's slurmstepd processes, which its cgroup counts and Slurm's TotalCPU does
 * not. Only cgroup v2 keeps it apart. What is not seen here stays in the job's time.
 */
final class StepDaemons {
  private static final int MOST_AT_ONCE = 16;
  private final Map<String, Double> byStep = new HashMap<>();
  private double goneSeconds = Double.NaN;

  /** Of the steps that {@code job} has now, and those that have gone. NaN if none was seen. */
  double cpuSeconds(KernelFile file, JobCgroup job) {
    List<String> steps = job.steps();
    for (String step : List.copyOf(byStep.keySet())) {
      if (!steps.contains(step) && !new File(job.directory(), step).exists()) {
        goneSeconds = JobCgroup.orZero(goneSeconds) + Objects.requireNonNull(byStep.remove(step));
      }
    }
    steps.stream()
        .limit(MOST_AT_ONCE)
        .forEach(
            step -> {
              double seconds =
                  file.load(job.directory(), step + "/slurm/cpu.stat").field("usage_usec") / 1e6;
              if (!Double.isNaN(seconds)) {
                byStep.merge(step, seconds, Math::max);
              }
            });
    return byStep.isEmpty()
        ? goneSeconds
        : byStep.values().stream().reduce(JobCgroup.orZero(goneSeconds), Double::sum);
  }
}
