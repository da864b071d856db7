package jobstats.core.summary;

import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.core.series.NodeMetric;

/**
 * What jobstats-node saw of a job on one node or GPU, over all its own restarts.
 *
 * @param ended whether these are the final values
 * @param lost the seconds of the job in which a GPU was not counted as its own, though it had been
 *     before; 0 for a node
 */
record ExactUse(Map<NodeMetric, Double> values, boolean ended, double lost) {
  static final ExactUse NONE = new ExactUse(Map.of(), false, 0);

  OptionalDouble get(NodeMetric what) {
    Double value = values.get(what);
    return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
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
