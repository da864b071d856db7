package jobstats.core.summary;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import jobstats.core.series.NodeMetric;

/** The last values that jobstats-node served of one node or GPU, under one {@code since}. */
final class ExporterRun {
  /** A cgroup is found within so many seconds. */
  private static final double NOTICE_SECONDS = 2;

  private final long sinceMillis;
  private final Map<NodeMetric, Double> values = new EnumMap<>(NodeMetric.class);
  private final Map<NodeMetric, Map<String, Double>> parts = new EnumMap<>(NodeMetric.class);

  ExporterRun(long sinceMillis) {
    this.sinceMillis = sinceMillis;
  }

  /** Of several values, the highest is the latest. */
  void add(NodeMetric what, String part, double value) {
    if (part.isEmpty()) {
      values.merge(what, value, Math::max);
    } else {
      parts.computeIfAbsent(what, _ -> new HashMap<>()).merge(part, value, Math::max);
    }
  }

  Map<NodeMetric, Double> values() {
    return values;
  }

  Map<NodeMetric, Map<String, Double>> parts() {
    return parts;
  }

  long sinceMillis() {
    return sinceMillis;
  }

  /** This and the next two are in seconds since 1970. */
  double since() {
    return sinceMillis / 1000.0;
  }

  double lastSeen() {
    return values.getOrDefault(NodeMetric.LAST_SEEN, 0.0);
  }

  /** Until when the job was read, or was known to have no cgroup. */
  double knownUntil() {
    return Math.max(lastSeen(), values.getOrDefault(NodeMetric.ABSENT_UNTIL, 0.0));
  }

  /** Whether its cgroup is one that Slurm makes anew for each step. */
  boolean comesAndGoes() {
    return values.containsKey(NodeMetric.ABSENT_UNTIL);
  }

  /** An end after which the job was seen again was only a pause. */
  boolean hasEnded() {
    return values.getOrDefault(NodeMetric.ENDED, 0.0) > 0
        && values.getOrDefault(NodeMetric.ABSENT_UNTIL, lastSeen()) >= lastSeen();
  }

  /** The part of a kernel's count that is not from its last cgroup. */
  double carried(NodeMetric what) {
    return parts.getOrDefault(NodeMetric.CARRIED, Map.of()).getOrDefault(what.metric(), 0.0);
  }

  /**
   * Whether it began with the cgroup that {@code before} had last, as after a restart.
   *
   * <p>Say that {@code before} ended with 600 s, and this has 610 s after 5 s on 2 CPUs. Then the
   * cgroup had only seemed to end.
   */
  boolean continues(ExporterRun before, double allocatedCpus) {
    double cpu = values.getOrDefault(NodeMetric.CPU_SECONDS, Double.NaN);
    double cpuBefore =
        before.values.getOrDefault(NodeMetric.CPU_SECONDS, Double.NaN)
            - before.carried(NodeMetric.CPU_SECONDS);
    if (cpu < cpuBefore || (before.hasEnded() && before.comesAndGoes())) {
      return false;
    }
    double cpus = values.getOrDefault(NodeMetric.CPUS, allocatedCpus);
    return !before.hasEnded() || cpu > cpus * (lastSeen() - before.lastSeen() + NOTICE_SECONDS);
  }
}
