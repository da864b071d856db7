package jobstats.insight.usage;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import jobstats.core.job.Allocation;
import jobstats.core.job.PendingJob;
import jobstats.core.text.Figures;
import jobstats.energy.footprint.Fleet;
import jobstats.insight.capacity.ClusterNodes;
import jobstats.insight.capacity.ControllerQueue;
import jobstats.insight.capacity.NodeSurvey;

/**
 * Counts a cluster's jobs that still wait. One that may run in several partitions is in the first.
 */
record CapacityQueue(ClusterNodes nodes, List<String> partitions, UsageTally tally, long now) {
  /**
   * Adds those that wait for nodes to the tally, and returns a note on the others.
   *
   * @param recorded those of accounting, which count only if the controller does not show its own
   */
  Optional<String> add(List<PendingJob> recorded, NodeSurvey survey) {
    if (wanted(recorded).isEmpty()) {
      return Optional.empty();
    }
    Optional<ControllerQueue> queue =
        nodes.knowsToday() ? survey.queues().apply(nodes.cluster()) : Optional.empty();
    addToDemand(wanted(queue.map(ControllerQueue::forNodes).orElse(recorded)));
    if (queue.isEmpty()) {
      return Optional.of(
          "The controller of "
              + nodes.cluster()
              + " does not show its queue, so the queue here may include runaway jobs and jobs that"
              + " wait for a limit.");
    }
    return noteOnLimits(wanted(queue.get().atLimits()));
  }

  private List<PendingJob> wanted(List<PendingJob> jobs) {
    return jobs.stream()
        .filter(job -> hours(job) > 0)
        .filter(
            job ->
                partitions.isEmpty()
                    || partitions.stream().anyMatch(job.firstPartition()::equalsIgnoreCase))
        .toList();
  }

  private void addToDemand(List<PendingJob> jobs) {
    Map<String, String> models = new HashMap<>();
    for (PendingJob job : jobs) {
      Allocation request = job.request();
      String model =
          request.usesGpu() && request.gpuTypes().isEmpty()
              ? models.computeIfAbsent(job.firstPartition(), nodes::gpuModel)
              : UsageFacts.recordedModels(request);
      tally
          .demand()
          .addWait(
              new MonthlyDemand.Place(nodes.cluster(), job.firstPartition(), model),
              (double) job.eligible(),
              (double) now,
              (double) job.tasks() * request.cpus(),
              (double) job.tasks() * Fleet.cards(request),
              true);
    }
  }

  private Optional<String> noteOnLimits(List<PendingJob> jobs) {
    if (jobs.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "The queue of %s leaves out %s held back by a limit of the user, account, QOS, partition or array: %s core-hours and %s GPU-hours of waiting."
            .formatted(
                nodes.cluster(),
                Figures.count(jobs.stream().mapToLong(PendingJob::tasks).sum(), "pending job"),
                waited(jobs, Allocation::cpus),
                waited(jobs, Fleet::cards)));
  }

  private String waited(List<PendingJob> jobs, ToDoubleFunction<Allocation> size) {
    return Figures.amount(
        jobs.stream()
            .mapToDouble(
                job -> hours(job) * (double) job.tasks() * size.applyAsDouble(job.request()))
            .sum());
  }

  /** Those of its wait that lie in the period. */
  private double hours(PendingJob job) {
    UsagePeriod period = tally.question().period();
    return (Math.min(now, period.until()) - Math.max(job.eligible(), period.from())) / 3600.0;
  }
}
