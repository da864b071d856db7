package jobstats.insight.assessment;

import java.util.Optional;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.energy.footprint.Fleet;

/**
 * What was held and used, by the hour of run time. Memory is in byte-hours, at its peak.
 *
 * @param gpus as Slurm allocates them, so that a MIG slice is one
 * @param cardHours the same in whole cards, of which a slice is a part
 */
public record Consumption(
    ResourceHours cores,
    ResourceHours memory,
    ResourceHours gpus,
    ResourceHours gpuMemory,
    double cardHours) {
  static final Consumption NONE =
      new Consumption(
          ResourceHours.NONE, ResourceHours.NONE, ResourceHours.NONE, ResourceHours.NONE, 0);

  /** Of one row. Nothing is booked for the nodes, GPUs and time that its summary did not see. */
  static Consumption of(Job job, Summary summary, Efficiency efficiency) {
    Allocation allocation = job.allocation();
    double cpus = 0;
    int nodes = 0;
    for (NodeUsage node : summary.nodes().values()) {
      cpus += node.cpus().orElse(0);
      nodes += node.cpuSeconds().isPresent() ? 1 : 0;
    }
    // The first release flagged a missing end, and did not say how much was missing.
    double unsaid = summary.seen().incomplete() && !Evidence.lacksDevices(job, summary) ? 0 : 1;
    return of(
        job,
        efficiency,
        nodes < allocation.nodes() ? Math.min(cpus, allocation.cpus()) : allocation.cpus(),
        summary.seen().cpu().orElse(unsaid),
        summary.seen().gpu().orElse(unsaid));
  }

  /** Of one row whose efficiency, as far as it is known, holds for all of it. */
  static Consumption of(Job job, Efficiency efficiency) {
    return of(job, efficiency, job.allocation().cpus(), 1, 1);
  }

  private static Consumption of(
      Job job, Efficiency efficiency, double coresSeen, double nodeTime, double gpuTime) {
    Allocation allocation = job.allocation();
    double hours = (double) job.runSeconds() / 3600;
    return new Consumption(
        ResourceHours.of(allocation.cpus() * hours, coresSeen * hours * nodeTime, efficiency.cpu()),
        ResourceHours.of(
            allocation.memory().orElse(0) * hours,
            available(efficiency.memory()) * hours * nodeTime,
            efficiency.memory()),
        ResourceHours.of(
            allocation.gpus() * hours,
            available(efficiency.gpu()) / 100 * hours * gpuTime,
            efficiency.gpu()),
        ResourceHours.of(
            0, available(efficiency.gpuMemory()) * hours * gpuTime, efficiency.gpuMemory()),
        allocation.gpuTypes().isEmpty()
            ? allocation.gpus() * hours
            : Fleet.cards(allocation) * hours);
  }

  Consumption plus(Consumption other) {
    return new Consumption(
        cores.plus(other.cores),
        memory.plus(other.memory),
        gpus.plus(other.gpus),
        gpuMemory.plus(other.gpuMemory),
        cardHours + other.cardHours);
  }

  private static double available(Optional<Share> share) {
    return share.isPresent() ? share.get().available() : 0;
  }
}
