package jobstats.node.slurm;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.JobCounters;

/**
 * Each job's GPUs, asked for once. Without {@code PrologFlags=Contain} a job's cgroup comes and
 * goes with each step, so an answer outlasts the cgroup.
 */
public final class GpuAllocationCache {
  private static final long KEPT_MILLIS = 3_600_000;
  private static final int MOST_KEPT = 2048;

  private final SlurmNode node;
  private final Log log;

  /** By the cgroup's name, with the longest unseen first. */
  private final Map<String, Lookup> lookups = new LinkedHashMap<>(16, 0.75f, true);

  private final class Lookup {
    private Optional<GpuAllocationQuery.Answer> earlier = Optional.empty();
    private CompletableFuture<GpuAllocationQuery.Answer> answer;
    private Optional<String> failure = Optional.empty();
    private long askedForSince;
    private long askedAt;
    private long seenAt;
    private long retryMillis;

    Lookup(LiveJob job, long nowMillis) {
      answer = ask(job, nowMillis);
    }

    Optional<GpuAllocation> allocation(LiveJob job, long nowMillis) {
      boolean maybeRequeued =
          job.since() > askedForSince
              && (job.steps() == LiveJob.Steps.LASTING
                  || nowMillis - seenAt > JobCounters.SAME_ATTEMPT_MILLIS);
      seenAt = nowMillis;
      if (answer.state() == Future.State.FAILED) {
        failure = Optional.of(Failure.reason(answer.exceptionNow()));
        if (nowMillis - askedAt > BackgroundQuery.nextRetryMillis(retryMillis)) {
          log.warn("cannot tell which GPUs a job has: " + failure.orElseThrow());
          retryMillis = BackgroundQuery.nextRetryMillis(retryMillis);
          answer = ask(job, nowMillis);
        }
      } else if (answer.state() == Future.State.SUCCESS) {
        failure = Optional.empty();
        earlier = Optional.of(answer.resultNow());
        if (!maybeRequeued) {
          return Optional.of(answer.resultNow().allocation());
        }
        answer = ask(job, nowMillis);
      }
      return Optional.empty();
    }

    private CompletableFuture<GpuAllocationQuery.Answer> ask(LiveJob job, long nowMillis) {
      askedForSince = job.since();
      askedAt = nowMillis;
      return new GpuAllocationQuery(node, job).ask(earlier);
    }
  }

  public GpuAllocationCache(SlurmNode node, Log log) {
    this.node = node;
    this.log = log;
  }

  /** Empty until slurmctld has answered. It never waits. */
  public synchronized Optional<GpuAllocation> of(LiveJob job, long nowMillis) {
    Optional<GpuAllocation> allocation =
        lookups
            .computeIfAbsent(job.id(), _ -> new Lookup(job, nowMillis))
            .allocation(job, nowMillis);
    Iterator<Lookup> oldest = lookups.values().iterator();
    while (nowMillis - oldest.next().seenAt > KEPT_MILLIS || lookups.size() > MOST_KEPT) {
      oldest.remove();
    }
    return allocation;
  }

  /** Why the last try for {@code job} failed. */
  public synchronized Optional<String> failure(LiveJob job) {
    return Optional.ofNullable(lookups.get(job.id())).flatMap(lookup -> lookup.failure);
  }
}
