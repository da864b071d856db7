package jobstats.node.slurm;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import jobstats.core.slurm.Squeue;
import jobstats.node.cgroup.LiveJob;

/**
 * Finds out which GPUs one job has here, by the cheapest calls that prove it.
 *
 * <p>Only {@code scontrol --details show job} names a job's GPUs, and it loads the whole node
 * table. It is not needed if the job has no GPU, or has as many as are in use on the node: with 4
 * in use and {@code --gres=gpu:4}, they are all its own. Where it is needed, a job's nodes take
 * turns.
 */
record GpuAllocationQuery(SlurmNode node, LiveJob job) {
  /** Between two nodes of a job: 50 cheap calls a second, or 5 loads of the node table. */
  private static final long CHEAP_TURN_MILLIS = 20;

  private static final long COSTLY_TURN_MILLIS = 200;

  /** {@code start} tells the job's attempts apart. */
  record Answer(String start, GpuAllocation allocation) {}

  /** {@code earlier} holds again if it is of the same attempt. */
  CompletableFuture<Answer> ask(Optional<Answer> earlier) {
    return after(BackgroundQuery.spreadMillis(), this::attempt)
        .thenCompose(
            attempt ->
                attempt.isEmpty()
                    ? CompletableFuture.completedFuture(
                        new Answer("", new GpuAllocation(job.number(), "", Set.of())))
                    : allocation(attempt.get(), earlier)
                        .thenApply(allocation -> new Answer(attempt.get().start(), allocation)));
  }

  private CompletableFuture<GpuAllocation> allocation(
      QueuedAttempt attempt, Optional<Answer> earlier) {
    if (earlier.filter(answer -> answer.start().equals(attempt.start())).isPresent()) {
      return CompletableFuture.completedFuture(earlier.orElseThrow().allocation());
    }
    if (node.settings().filter(attempt::hasNoGpu).isPresent()) {
      return CompletableFuture.completedFuture(attempt.with(Set.of()));
    }
    return after(0, () -> attempt.rankOf(node.name()))
        .thenCompose(
            rank ->
                after(rank * CHEAP_TURN_MILLIS, () -> allInUse(attempt))
                    .thenCompose(
                        proven ->
                            proven
                                .map(CompletableFuture::completedFuture)
                                .orElseGet(
                                    () ->
                                        after(rank * COSTLY_TURN_MILLIS, () -> details(attempt)))));
  }

  /** The job must run both before and after the look, or the GPUs could be its successor's. */
  private Optional<GpuAllocation> allInUse(QueuedAttempt attempt) {
    if (!attempt.running() || attempt.leastGpus() == 0) {
      return Optional.empty();
    }
    Set<Integer> used = NodeStatus.ask(node.slurm(), node.name()).usedGpus();
    return used.size() == attempt.leastGpus() && attempt().equals(Optional.of(attempt))
        ? Optional.of(attempt.with(used))
        : Optional.empty();
  }

  private GpuAllocation details(QueuedAttempt attempt) {
    return GpuAllocation.parse(
        node.slurm()
            .command("scontrol", List.of("--details", "show", "job", attempt.label()))
            .run(),
        node.name(),
        () ->
            Squeue.output(
                    node.slurm(),
                    List.of(
                        "--noheader", "--states=all", "--jobs=" + attempt.label(), "--format=%j"))
                .replaceFirst("\n$", ""));
  }

  private Optional<QueuedAttempt> attempt() {
    return QueuedAttempt.ask(node.slurm(), job.number().isEmpty() ? job.id() : job.number());
  }

  private <T> CompletableFuture<T> after(long millis, Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work,
        task -> {
          Future<?> _ = node.thread().schedule(task, millis, TimeUnit.MILLISECONDS);
        });
  }
}
