package jobstats.core.summary;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.core.series.NodeMetric;

/**
 * Works out what ran in a job and what it read and wrote, from jobstats-node's totals of each node.
 */
final class Activities {
  /** A program with less of the programs' CPU time is a helper, such as a shell. */
  private static final double LEAST_SHARE = 0.02;

  private static final double LEAST_CORES = 0.01;

  /** The kernel allows a name 15 bytes, which an exporter may have spelt out. */
  private static final int LONGEST_NAME = 64;

  /** A channel with less than these has carried only the node's own chatter. */
  private static final double LEAST_BYTES = 1 << 20;

  private static final double LEAST_OPERATIONS = 1000;
  private static final double CHATTER_BYTES_PER_SECOND = 10_000;

  /** Every digit of a count costs room in the summary. */
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private Activities() {}

  static Activity of(Job job, List<DeviceReadings> nodes) {
    List<DeviceReadings> watched =
        nodes.stream().filter(node -> node.exact().watched() > 0).toList();
    if (watched.stream().noneMatch(Activities::hasActivity)) {
      return Activity.NONE;
    }
    Map<String, Double> cores = new HashMap<>();
    double threads = 0;
    double alone = 0;
    for (DeviceReadings node : watched) {
      ExactUse use = node.exact();
      double seconds =
          Math.max(
              1,
              node.wasWatched()
                  ? (double) job.runSeconds()
                  : use.watched() - (double) job.suspended());
      use.parts(NodeMetric.PROGRAM_CPU)
          .forEach((name, cpu) -> cores.merge(name, cpu / seconds, Double::sum));
      // These two are sampled, and so count only from when the exporter found the job.
      threads +=
          use.get(NodeMetric.RUNNING_THREADS).orElse(0)
              / Math.max(1, use.watched() - (double) job.suspended());
      alone +=
          Math.min(
              1,
              use.get(NodeMetric.ALONE).orElse(0)
                  / Math.max(1, node.wasWatched() ? use.watched() : (double) job.span()));
    }
    // A sum over some of its nodes would pass for the whole job's.
    boolean whole = watched.size() >= job.allocation().nodes();
    double least =
        Math.max(LEAST_CORES, LEAST_SHARE * cores.values().stream().mapToDouble(it -> it).sum());
    cores
        .entrySet()
        .removeIf(
            program -> program.getValue() < least || program.getKey().length() > LONGEST_NAME);
    boolean counted =
        watched.stream().anyMatch(node -> node.exact().get(NodeMetric.RUNNING_THREADS).isPresent());
    return new Activity(
        whole ? Activity.busiest(cores) : Map.of(),
        whole && counted ? OptionalDouble.of(threads) : OptionalDouble.empty(),
        traffic(watched),
        whole || alone > 0
            ? OptionalDouble.of(Math.min(1, alone / job.allocation().nodes()))
            : OptionalDouble.empty());
  }

  /** An earlier release of the exporter serves none of these. */
  private static boolean hasActivity(DeviceReadings node) {
    ExactUse use = node.exact();
    return !use.parts().isEmpty()
        || use.get(NodeMetric.RUNNING_THREADS).isPresent()
        || use.get(NodeMetric.ALONE).isPresent();
  }

  private static Map<Channel, Traffic> traffic(List<DeviceReadings> nodes) {
    double alone =
        nodes.stream().mapToDouble(node -> node.exact().get(NodeMetric.ALONE).orElse(0)).sum();
    Map<Channel, Traffic> traffic = new EnumMap<>(Channel.class);
    for (Channel channel : Channel.values()) {
      Traffic sum =
          new Traffic(
              sum(nodes, NodeMetric.READ, channel),
              sum(nodes, NodeMetric.WRITTEN, channel),
              sum(nodes, NodeMetric.METADATA_OPERATIONS, channel));
      if (sum.read() + sum.written() >= Math.max(LEAST_BYTES, CHATTER_BYTES_PER_SECOND * alone)
          || sum.operations() >= Math.max(LEAST_OPERATIONS, alone)) {
        traffic.put(channel, sum);
      }
    }
    return traffic;
  }

  private static double sum(List<DeviceReadings> nodes, NodeMetric what, Channel channel) {
    double sum = 0;
    for (DeviceReadings node : nodes) {
      sum += node.exact().parts(what).getOrDefault(channel.key(), 0.0);
    }
    return sum == 0 ? 0 : new BigDecimal(sum, THREE_DIGITS).doubleValue();
  }
}
