package jobstats.core.summary;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.core.series.NodeMetric;

/**
 * What jobstats-node saw of a job on one node or GPU, over all its own restarts.
 *
 * @param ended whether these are the final values
 * @param severalCgroups whether Slurm has made the cgroup anew, so that samples miss CPU time
 * @param lost the seconds of the job in which a GPU was not counted as its own, though it had been
 *     before; 0 for a node
 * @param restartSeconds the part of those that lay between a scrape and a restart soon after it
 * @param parts the values that are served for each program, channel or XID code
 */
record ExactUse(
    Map<NodeMetric, Double> values,
    boolean ended,
    boolean severalCgroups,
    double lost,
    double restartSeconds,
    Map<NodeMetric, Map<String, Double>> parts) {
  static final ExactUse NONE = new ExactUse(Map.of(), false, false, 0, 0, Map.of());

  OptionalDouble get(NodeMetric what) {
    Double value = values.get(what);
    return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
  }

  Map<String, Double> parts(NodeMetric what) {
    return parts.getOrDefault(what, Map.of());
  }

  OtherMemory otherMemory() {
    return new OtherMemory(
        get(NodeMetric.RESIDENT_PEAK).orElse(0),
        get(NodeMetric.HUGE_PAGES_PEAK).orElse(0),
        get(NodeMetric.SWAP_PEAK).orElse(0));
  }

  GpuFaults faults() {
    List<Integer> xids = new ArrayList<>();
    parts(NodeMetric.GPU_XIDS)
        .forEach(
            (code, events) -> {
              if (events > 0 && code.matches("[1-9]\\d{0,5}")) {
                xids.add(Integer.valueOf(code));
              }
            });
    return new GpuFaults(
        xids.stream().sorted().toList(),
        (long) get(NodeMetric.GPU_ECC_ERRORS).orElse(0),
        (long) get(NodeMetric.GPU_REMAPPED_ROWS).orElse(0));
  }

  double watched() {
    return get(NodeMetric.WATCHED).orElse(0);
  }

  /** Seconds of something, in percent of the watched time in which the job ran. */
  OptionalDouble percent(NodeMetric what, Job job) {
    double ran = watched() - (double) job.suspended();
    return ran > 0
        ? get(what).stream().map(seconds -> Math.min(100, 100 * seconds / ran)).findAny()
        : OptionalDouble.empty();
  }
}
