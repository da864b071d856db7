package jobstats.insight.usage;

import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;

/**
 * How much of its allocation a job used. What was not measured is empty, never 0.
 *
 * @param cpu in core-seconds
 * @param memory in bytes: the sum of the nodes' peaks
 * @param gpu in percent, summed over the GPUs that have data
 * @param gpuMemory in bytes: the sum of the GPUs' peaks
 * @param fromSlurm whether CPU and memory are Slurm's own counts, as there is no summary
 */
public record Efficiency(
    JobDetails details,
    Optional<Share> cpu,
    Optional<Share> memory,
    Optional<Share> gpu,
    Optional<Share> gpuMemory,
    boolean fromSlurm) {
  private static final double HOUR = 3600;

  public static Efficiency of(JobDetails details, Optional<Summary> summary) {
    return summary
        .filter(s -> !s.nodes().isEmpty())
        .map(s -> measured(details, s))
        .orElseGet(() -> counted(details));
  }

  public static Optional<Share> cpuOf(NodeUsage node, long seconds) {
    return Share.of(node.cpuSeconds(), OptionalDouble.of(node.cpus().orElse(0) * seconds));
  }

  public static Optional<Share> memoryOf(NodeUsage node) {
    return Share.of(node.usedMemory(), node.totalMemory());
  }

  public static Optional<Share> loadOf(GpuUsage gpu) {
    return Share.of(gpu.utilization(), OptionalDouble.of(100));
  }

  public static Optional<Share> memoryOf(GpuUsage gpu) {
    return Share.of(gpu.usedMemory(), gpu.totalMemory());
  }

  /** The run time, of the time limit. */
  public Optional<Share> time() {
    return Share.of(
        OptionalDouble.of((double) details.job().seconds()),
        OptionalDouble.of((double) details.timeLimit().orElse(0)));
  }

  /** As allocated. */
  public double coreHours() {
    return details.job().allocation().cpus() * (details.job().seconds() / HOUR);
  }

  /** As allocated, in whole GPUs. */
  public double gpuHours() {
    return details.job().allocation().gpus() * (details.job().seconds() / HOUR);
  }

  public OptionalDouble wastedCoreHours() {
    return unused(cpu, coreHours());
  }

  /** 0 for a job without GPUs. */
  public OptionalDouble wastedGpuHours() {
    return details.job().allocation().gpus() == 0 ? OptionalDouble.of(0) : unused(gpu, gpuHours());
  }

  private static OptionalDouble unused(Optional<Share> share, double hours) {
    return share.isPresent()
        ? OptionalDouble.of(hours * share.get().unusedFraction())
        : OptionalDouble.empty();
  }

  private static Efficiency measured(JobDetails details, Summary summary) {
    Optional<Share> cpu = Optional.empty();
    Optional<Share> memory = Optional.empty();
    Optional<Share> load = Optional.empty();
    Optional<Share> gpuMemory = Optional.empty();
    for (NodeUsage node : summary.nodes().values()) {
      cpu = sum(cpu, cpuOf(node, summary.seconds()));
      memory = sum(memory, memoryOf(node));
      for (GpuUsage gpu : node.gpus().values()) {
        load = sum(load, loadOf(gpu));
        gpuMemory = sum(gpuMemory, memoryOf(gpu));
      }
    }
    return new Efficiency(details, cpu, memory, load, gpuMemory, false);
  }

  private static Efficiency counted(JobDetails details) {
    Job job = details.job();
    // Slurm counts a step's CPU time only once the step has ended.
    Optional<Share> cpu =
        job.running()
            ? Optional.empty()
            : Share.of(
                details.cpuSeconds(),
                OptionalDouble.of((double) job.allocation().cpus() * job.seconds()));
    // MaxRSS is one task's, so it is set against one node's memory.
    Optional<Share> memory =
        Share.of(
            details.maxRss(),
            OptionalDouble.of(details.memory().orElse(0) / job.allocation().nodes()));
    return new Efficiency(details, cpu, memory, Optional.empty(), Optional.empty(), true);
  }

  private static Optional<Share> sum(Optional<Share> total, Optional<Share> part) {
    return total.isPresent() && part.isPresent()
        ? Optional.of(total.get().plus(part.get()))
        : total.or(() -> part);
  }
}
