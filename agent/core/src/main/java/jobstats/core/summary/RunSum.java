package jobstats.core.summary;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jobstats.core.job.Job;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Place;
import jobstats.core.series.Samples;
import org.jspecify.annotations.Nullable;

/** Adds up the runs of one node or GPU, in the order in which they began. */
final class RunSum {
  /** The moments in which a job starts and ends, and a clock that is a little off. */
  private static final long EDGE_SECONDS = 5;

  private static final Set<NodeMetric> FAULTS =
      Set.of(NodeMetric.GPU_XIDS, NodeMetric.GPU_ECC_ERRORS, NodeMetric.GPU_REMAPPED_ROWS);

  private final Job job;
  private final boolean ofGpu;
  private final double longestGapSeconds;
  private final Map<NodeMetric, Double> values = new EnumMap<>(NodeMetric.class);
  private final Map<NodeMetric, Map<String, Double>> parts = new EnumMap<>(NodeMetric.class);

  /** The kernel's counts of the cgroups before the one that the last run began with. */
  private final Map<NodeMetric, Double> earlier = new EnumMap<>(NodeMetric.class);

  private @Nullable ExporterRun last;
  private double firstSeen;
  private double restartSeconds;

  RunSum(Job job, Place place, long periodMillis) {
    this.job = job;
    this.ofGpu = place.isGpu();
    this.longestGapSeconds = Samples.longestGap(periodMillis) / 1000.0;
  }

  void add(ExporterRun run) {
    if (last == null) {
      firstSeen = run.since();
    } else {
      passFrom(last, run);
    }
    merge(run, _ -> true);
    last = run;
  }

  /** A card that fails can leave a process that Slurm cannot kill. Its faults still count. */
  void addFaults(ExporterRun run) {
    merge(run, FAULTS::contains);
  }

  ExactUse total() {
    if (last == null) {
      return new ExactUse(values, false, false, 0, 0, parts);
    }
    Map<NodeMetric, Double> all = new EnumMap<>(NodeMetric.class);
    all.putAll(values);
    addPause(all, last, (double) job.end());
    double until = last.hasEnded() ? (double) job.end() : last.lastSeen();
    double unwatched = until - firstSeen - all.getOrDefault(NodeMetric.WATCHED, 0.0);
    double earlierCpu =
        earlier.getOrDefault(NodeMetric.CPU_SECONDS, 0.0) + last.carried(NodeMetric.CPU_SECONDS);
    return ofGpu
        ? new ExactUse(
            all,
            last.hasEnded(),
            false,
            Math.max(0, unwatched - EDGE_SECONDS),
            restartSeconds,
            parts)
        : new ExactUse(all, last.hasEnded(), earlierCpu > 0, 0, 0, parts);
  }

  private void passFrom(ExporterRun before, ExporterRun run) {
    addPause(values, before, run.since());
    double gap = run.since() - before.lastSeen();
    if (!before.hasEnded() && gap > 0 && gap <= longestGapSeconds) {
      restartSeconds += gap;
    }
    boolean sameCgroup = run.continues(before, job.allocation().cpus());
    for (NodeMetric what : NodeMetric.KERNEL_COUNTS) {
      earlier.put(
          what,
          sameCgroup
              ? earlier.getOrDefault(what, 0.0) + before.carried(what)
              : values.getOrDefault(what, 0.0));
    }
  }

  /** The time in which the job was known to have no cgroup counts as watched. */
  private static void addPause(Map<NodeMetric, Double> sums, ExporterRun run, double until) {
    double pause = Math.min(until, run.knownUntil()) - run.lastSeen();
    if (pause > 0) {
      sums.merge(NodeMetric.WATCHED, pause, Double::sum);
    }
  }

  private void merge(ExporterRun run, Predicate<NodeMetric> counts) {
    run.values()
        .forEach(
            (what, value) -> {
              if (counts.test(what)) {
                values.merge(
                    what,
                    earlier.getOrDefault(what, 0.0) + value,
                    what.restarts() ? Double::sum : Math::max);
              }
            });
    run.parts()
        .forEach(
            (what, byPart) -> {
              if (counts.test(what) && what.restarts()) {
                Map<String, Double> sums = parts.computeIfAbsent(what, _ -> new HashMap<>());
                byPart.forEach((part, value) -> sums.merge(part, value, Double::sum));
              }
            });
  }
}
