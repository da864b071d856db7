package jobstats.energy.footprint;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Node;

/** A cluster's GPU nodes, and the embodied carbon that an hour of one of their GPUs bears. */
public record Fleet(Server server, Map<String, Integer> gpusByNode) {

  /** MIG slices count as the cards that they are cut from. */
  public static Fleet of(Server server, List<Node> nodes) {
    Map<String, Integer> gpusByNode = new HashMap<>();
    for (Node node : nodes) {
      if (cards(node) > 0) {
        gpusByNode.put(node.name(), cards(node));
      }
    }
    return new Fleet(server, gpusByNode);
  }

  public static int cards(Node node) {
    return (int)
        Math.ceil(
            node.gpus().stream().mapToDouble(gres -> gres.number() * Gres.share(gres.name())).sum()
                - 1e-9);
  }

  /** The whole cards that a job holds. Slurm does not say what part of a card a shard is. */
  public static double cards(Allocation allocation) {
    return allocation.gpus()
        - allocation.gpuTypes().entrySet().stream()
            .mapToDouble(type -> type.getValue() * (1 - Gres.share(type.getKey())))
            .sum();
  }

  /** The mean over the job's nodes. One that has left the cluster counts as the usual server. */
  double kgPerGpuHour(Job job) {
    return job.nodes().stream()
        .map(node -> gpusByNode.getOrDefault(node, server.gpus()))
        .mapToDouble(gpus -> server.kgPerHour(gpus) / gpus)
        .average()
        .orElse(server.kgPerHour(server.gpus()) / server.gpus());
  }

  /** The job's share of its GPU nodes' embodied carbon; none for a job without a GPU. */
  public OptionalDouble embodiedKg(Job job) {
    double cards = cards(job.allocation());
    return cards > 0
        ? OptionalDouble.of(cards * (double) job.runSeconds() / 3600 * kgPerGpuHour(job))
        : OptionalDouble.empty();
  }
}
