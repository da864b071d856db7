package jobstats.insight.nodes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.slurm.Scontrol;
import jobstats.core.slurm.Slurm;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;

/**
 * What Slurm says that a node is.
 *
 * @param hardware equal for nodes with the same sockets, cores, GPU types and about the same memory
 */
public record NodeDescription(String hardware, List<String> features) {
  /** Today's nodes by name; none if the controller does not tell. */
  public static Map<String, NodeDescription> ask(Slurm slurm, Optional<String> cluster, Log log) {
    List<String> arguments = new ArrayList<>(List.of("--all", "--oneliner", "show", "nodes"));
    cluster.ifPresent(name -> arguments.addFirst("--clusters=" + name));
    try {
      return parse(slurm.command("scontrol", arguments).run());
    } catch (Failure e) {
      log.debug("for the nodes' hardware: " + Failure.reason(e));
      return Map.of();
    }
  }

  static Map<String, NodeDescription> parse(String printed) {
    Inventory inventory = Inventory.parse(printed);
    Map<String, NodeDescription> nodes = new HashMap<>();
    for (String line : printed.lines().toList()) {
      Map<String, String> fields = Scontrol.fields(line);
      List<String> features =
          JobScope.items(fields.getOrDefault("AvailableFeatures", "").replace("(null)", ""));
      inventory
          .node(fields.getOrDefault("NodeName", ""))
          .ifPresent(node -> nodes.put(node.name(), new NodeDescription(hardware(node), features)));
    }
    return nodes;
  }

  private static String hardware(Node node) {
    return List.of(
            node.sockets(),
            node.coresPerSocket(),
            node.threadsPerCore(),
            Math.getExponent(node.memory().orElse(1) * 1.2),
            node.gpus().stream().map(Gres::cwName).sorted().distinct().toList())
        .toString();
  }
}
