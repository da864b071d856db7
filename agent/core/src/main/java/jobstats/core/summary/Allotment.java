package jobstats.core.summary;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import jobstats.core.job.Allocation;

/**
 * Holds a summary's capacities to the job's allocation. An exporter gives what the cgroup allows:
 * the whole node where Slurm sets no limit, and threads where Slurm counts cores.
 */
public final class Allotment {
  /** A limit is rounded to pages, and sacct rounds sizes. */
  private static final double ROUNDING = 1.01;

  private Allotment() {}

  /** {@code nodes} themselves, if they have no more than was allocated. */
  public static Map<String, NodeUsage> fitted(Map<String, NodeUsage> nodes, Allocation allocation) {
    double cpus = 0;
    double memory = 0;
    for (NodeUsage node : nodes.values()) {
      cpus += node.cpus().orElse(0);
      memory += node.totalMemory().orElse(0);
    }
    double heldMemory = allocation.memory().orElse(0);
    if (!exceeds(cpus, allocation.cpus(), nodes.size(), allocation)
        && !exceeds(memory, heldMemory, nodes.size(), allocation)) {
      return nodes;
    }
    DoubleUnaryOperator ownCpus =
        fit(nodes.values(), NodeUsage::cpus, allocation.cpus(), allocation);
    DoubleUnaryOperator ownMemory =
        fit(nodes.values(), NodeUsage::totalMemory, heldMemory, allocation);
    Map<String, NodeUsage> fitted = new LinkedHashMap<>(nodes);
    fitted.replaceAll(
        (_, node) ->
            new NodeUsage(
                node.totalMemory().stream().map(ownMemory).findAny(),
                node.usedMemory(),
                node.cpuSeconds(),
                node.cpus().stream().map(ownCpus).findAny(),
                node.gpus(),
                node.otherMemory()));
    return fitted;
  }

  /** A node that is missing has held something too. */
  private static boolean exceeds(double sum, double held, int seen, Allocation allocation) {
    return held > 0 && (seen < allocation.nodes() ? sum >= held : sum > held * ROUNDING);
  }

  /**
   * A node that claims more than the whole job has gets an even part of what the others leave. If
   * there is no such node, or all claim two threads for each core, all shrink alike.
   */
  private static DoubleUnaryOperator fit(
      Collection<NodeUsage> nodes,
      Function<NodeUsage, OptionalDouble> capacity,
      double held,
      Allocation allocation) {
    double[] claims =
        nodes.stream().map(capacity).flatMapToDouble(OptionalDouble::stream).toArray();
    double sum = Arrays.stream(claims).sum();
    if (!exceeds(sum, held, claims.length, allocation)) {
      return DoubleUnaryOperator.identity();
    }
    double room = held * claims.length / allocation.nodes();
    double[] credible = Arrays.stream(claims).filter(claim -> claim <= held).toArray();
    double left = room - Arrays.stream(credible).sum();
    if (credible.length == claims.length || sum == 2 * room) {
      return claim -> claim * room / sum;
    }
    return claim ->
        left <= 0
            ? held / allocation.nodes()
            : claim <= held ? claim : left / (claims.length - credible.length);
  }
}
