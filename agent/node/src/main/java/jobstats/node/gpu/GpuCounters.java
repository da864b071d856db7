package jobstats.node.gpu;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import jobstats.core.series.NodeMetric;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.JobCounters;

/**
 * What each job has used of its GPUs. Until Slurm has named those, the job's use of every GPU is
 * counted unseen, so that the wait for a busy controller loses nothing.
 */
final class GpuCounters {
  /** How long an answer is awaited for a job that has ended: the turn of its 1,500th node. */
  private static final long LONGEST_WAIT_MILLIS = 300_000;

  /** A job has a series for each of so many XID codes on a GPU. */
  private static final int MOST_CODES = 16;

  private record JobGpu(LiveJob.Key job, String gpu) {}

  private record Waiting(LiveJob job, long seenAt) {}

  private final Map<JobGpu, JobCounters> counters = new HashMap<>();
  private final Map<LiveJob.Key, Waiting> waiting = new HashMap<>();
  private final List<JobCounters> ended = new ArrayList<>();

  /** Of jobs that have no cgroup now, and may get another with their next step. */
  private final Map<JobGpu, JobCounters> paused = new HashMap<>();

  private final Set<JobGpu> mayPause = new HashSet<>();
  private Set<JobGpu> heldBefore = Set.of();

  /** {@code live}, and the jobs that ended before their GPUs were known. */
  List<LiveJob> withWaiting(List<LiveJob> live) {
    Map<LiveJob.Key, LiveJob> jobs = new LinkedHashMap<>();
    waiting.forEach((key, one) -> jobs.put(key, one.job()));
    live.forEach(job -> jobs.put(job.key(), job));
    return List.copyOf(jobs.values());
  }

  /** {@code claims} are for the jobs of {@link #withWaiting}. */
  void count(Map<Gpu, GpuReading> readings, GpuClaims claims, List<LiveJob> live, long nowMillis) {
    readings.forEach((gpu, reading) -> addFaults(gpu, reading.faults()));
    Set<JobGpu> present = new HashSet<>();
    for (LiveJob job : live) {
      boolean undecided = claims.undecided().contains(job.key());
      if (undecided && counters.keySet().stream().noneMatch(key -> isServed(key, job))) {
        waiting.put(job.key(), new Waiting(job, nowMillis));
      }
      readings.forEach(
          (gpu, reading) -> {
            JobGpu key = new JobGpu(job.key(), gpu.key());
            boolean counted =
                undecided
                    ? waiting.containsKey(job.key()) || counters.containsKey(key)
                    : claims.gives(gpu, job);
            if (counted) {
              present.add(key);
              if (job.steps() == LiveJob.Steps.PASSING) {
                mayPause.add(key);
              }
              add(counters.computeIfAbsent(key, _ -> begin(key, nowMillis)), reading, nowMillis);
            }
          });
    }
    heldBefore = present;
    for (Waiting one : List.copyOf(waiting.values())) {
      if (!claims.undecided().contains(one.job().key())
          || nowMillis - one.seenAt() > LONGEST_WAIT_MILLIS) {
        keepOwn(one.job(), readings.keySet(), claims);
      }
    }
    for (JobGpu key : List.copyOf(counters.keySet())) {
      if (!present.contains(key) && !waiting.containsKey(key.job())) {
        JobCounters last = Objects.requireNonNull(counters.remove(key));
        last.end();
        if (mayPause.contains(key)) {
          paused.put(key, last);
        } else {
          ended.add(last);
        }
      }
    }
    mayPause.retainAll(counters.keySet());
    notePauses(live, nowMillis);
    ended.removeIf(last -> last.isSpent(nowMillis));
  }

  void write(Exposition out) {
    counters.forEach(
        (key, values) -> {
          if (!waiting.containsKey(key.job())) {
            values.write(out);
          }
        });
    paused.values().forEach(values -> values.write(out));
    ended.forEach(values -> values.write(out));
  }

  private JobCounters begin(JobGpu key, long nowMillis) {
    JobCounters earlier = paused.remove(key);
    if (earlier == null) {
      return new JobCounters(key.job().id(), Optional.of(key.gpu()), nowMillis);
    }
    earlier.resume(nowMillis);
    return earlier;
  }

  /** A GPU is known to be idle only while its job has no cgroup, not while it has no owner. */
  private void notePauses(List<LiveJob> live, long nowMillis) {
    for (JobGpu key : List.copyOf(paused.keySet())) {
      JobCounters values = Objects.requireNonNull(paused.get(key));
      if (values.isSpent(nowMillis)
          || live.stream().anyMatch(job -> job.id().equals(key.job().id()))) {
        paused.remove(key);
        ended.add(values);
      } else {
        values.pause(nowMillis);
      }
    }
  }

  private boolean isServed(JobGpu key, LiveJob job) {
    return key.job().equals(job.key()) && !waiting.containsKey(key.job());
  }

  private void keepOwn(LiveJob job, Set<Gpu> gpus, GpuClaims claims) {
    waiting.remove(job.key());
    List<String> own = gpus.stream().filter(gpu -> claims.gives(gpu, job)).map(Gpu::key).toList();
    counters.keySet().removeIf(key -> key.job().equals(job.key()) && !own.contains(key.gpu()));
  }

  /**
   * Faults go to the jobs that had the GPU at the reading before. So a job gets the one that has
   * just ended it, and the next job does not.
   */
  private void addFaults(Gpu gpu, NewFaults faults) {
    if (faults.equals(NewFaults.NONE)) {
      return;
    }
    counters.forEach(
        (key, values) -> {
          if (key.gpu().equals(gpu.key()) && heldBefore.contains(key)) {
            addFaults(values, faults);
          }
        });
  }

  private static void addFaults(JobCounters counters, NewFaults faults) {
    Map<String, Double> events = new HashMap<>(counters.parts(NodeMetric.GPU_XIDS));
    faults.xids().stream()
        .map(String::valueOf)
        .filter(code -> events.size() < MOST_CODES || events.containsKey(code))
        .forEach(code -> events.merge(code, 1.0, Double::sum));
    counters.setParts(NodeMetric.GPU_XIDS, events);
    if (faults.eccErrors() > 0) {
      counters.add(NodeMetric.GPU_ECC_ERRORS, faults.eccErrors());
    }
    if (faults.remappedRows() > 0) {
      counters.add(NodeMetric.GPU_REMAPPED_ROWS, faults.remappedRows());
    }
  }

  /** A reading that failed is time that was not watched, and never idleness. */
  private static void add(JobCounters counters, GpuReading reading, long nowMillis) {
    boolean failed =
        Double.isNaN(reading.load())
            && (Double.isNaN(reading.usedBytes()) || counters.get(NodeMetric.GPU_BUSY) >= 0);
    if (failed) {
      counters.skip(nowMillis);
      return;
    }
    double seconds = counters.step(nowMillis);
    counters.add(NodeMetric.GPU_BUSY, reading.load() * seconds);
    counters.add(NodeMetric.GPU_SM, reading.sm() * seconds);
    counters.add(NodeMetric.GPU_TENSOR, reading.tensor() * seconds);
    counters.add(NodeMetric.GPU_THROTTLED, reading.throttled() * seconds);
    counters.raise(NodeMetric.MEMORY_PEAK, reading.usedBytes());
    counters.set(NodeMetric.MEMORY_LIMIT, reading.totalBytes());
  }
}
