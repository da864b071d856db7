package jobstats.insight.capacity;

import java.util.List;
import java.util.Map;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Allocation;
import jobstats.core.slurm.Scontrol;
import jobstats.core.slurm.Slurm;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;

/**
 * A node of today, with its partitions and what accounting counts of it. {@code sharesGpus} means
 * shards or MPS.
 */
record PresentNode(Node node, List<String> partitions, Hardware size, boolean sharesGpus) {
  static List<PresentNode> ask(Slurm slurm, String cluster) {
    return parse(
        slurm
            .command(
                "scontrol",
                List.of("--all", "--oneliner", "--clusters=" + cluster, "show", "nodes"))
            .run());
  }

  static List<PresentNode> parse(String printed) {
    Inventory inventory = Inventory.parse(printed);
    return printed
        .lines()
        .filter(line -> line.startsWith("NodeName="))
        .map(Scontrol::fields)
        .flatMap(
            fields ->
                inventory.node(fields.getOrDefault("NodeName", "")).stream()
                    .map(node -> of(node, fields)))
        .toList();
  }

  /** Cards without a type in accounting are named as their jobs are: by the node's only type. */
  private static PresentNode of(Node node, Map<String, String> fields) {
    Allocation tres = Allocation.parse(fields.getOrDefault("CfgTRES", ""), 1);
    List<String> types = node.gpus().stream().map(Gres::name).distinct().toList();
    return new PresentNode(
        node,
        JobScope.items(fields.getOrDefault("Partitions", "")),
        Hardware.ofNode(
            tres, types.size() == 1 ? Map.of(types.getFirst(), (double) tres.gpus()) : Map.of()),
        tres.sharesGpu());
  }

  /** No partitions stand for the whole cluster. */
  boolean isIn(List<String> wanted) {
    return wanted.isEmpty()
        || wanted.stream().anyMatch(name -> partitions.stream().anyMatch(name::equalsIgnoreCase));
  }
}
