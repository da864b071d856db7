package jobstats.node.cgroup;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.JobCounters;

/** A job's {@link NodeMetric#KERNEL_COUNTS}, added up over the cgroups that it has had in turn. */
final class KernelCounts {
  private final JobCounters counters;
  private final Map<NodeMetric, Double> current = new EnumMap<>(NodeMetric.class);
  private final Map<String, Double> carried = new HashMap<>();

  KernelCounts(JobCounters counters) {
    this.counters = counters;
  }

  /** Takes a reading of the present cgroup. Nearly no job has an OOM kill, so 0 is not served. */
  void note(NodeMetric what, double value) {
    if (value > 0 || (value == 0 && what != NodeMetric.OOM_KILLS)) {
      counters.raise(what, carried(what) + current.merge(what, value, Math::max));
    }
  }

  /** Of the present cgroup alone. */
  double current(NodeMetric what) {
    return current.getOrDefault(what, 0.0);
  }

  /** Of the cgroups before it. */
  double carried(NodeMetric what) {
    return carried.getOrDefault(what.metric(), 0.0);
  }

  /** The next readings are of a new cgroup. */
  void carry() {
    current.forEach(
        (what, value) -> {
          if (value > 0) {
            carried.merge(what.metric(), value, Double::sum);
          }
        });
    current.clear();
    counters.setParts(NodeMetric.CARRIED, carried);
  }
}
