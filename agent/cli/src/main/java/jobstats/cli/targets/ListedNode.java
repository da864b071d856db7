package jobstats.cli.targets;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Scontrol;
import jobstats.core.slurm.Slurm;
import jobstats.energy.gpu.Gres;

/**
 * Where slurmctld reaches a node, and whether it expects an answer.
 *
 * @param state the words of its State, such as IDLE and DRAIN
 */
public record ListedNode(
    String name, String hostName, String address, Set<String> state, boolean hasGpus) {
  private static final Set<String> OFF =
      Set.of(
          "DOWN",
          "UNKNOWN",
          "FUTURE",
          "EXTERNAL",
          "NOT_RESPONDING",
          "POWERED_DOWN",
          "POWERING_DOWN",
          "POWERING_UP",
          "REBOOT_ISSUED");

  /** Asks slurmctld, in one call. */
  public static List<ListedNode> ask(Slurm slurm, String cluster) {
    return parse(
        slurm
            .command(
                "scontrol", List.of(slurm.aimAt(cluster), "--all", "--oneliner", "show", "nodes"))
            .run());
  }

  /** Fails on an answer that ends within a node's line. */
  public static List<ListedNode> parse(String output) {
    if (!output.isEmpty() && !output.endsWith("\n")) {
      throw cutShort();
    }
    return output.lines().filter(line -> line.startsWith("NodeName=")).map(ListedNode::on).toList();
  }

  /** Whether Slurm takes it to be running. A drained node that answers is. */
  public boolean isUp() {
    return Collections.disjoint(state, OFF);
  }

  /**
   * Whether there is a machine behind it. One that is off stays a target, so that it is scraped
   * from its first second; but a cloud node's address goes to others.
   */
  boolean exists() {
    boolean released =
        state.contains("POWERED_DOWN")
            && !state.contains("POWERING_UP")
            && (state.contains("CLOUD") || state.contains("DYNAMIC_NORM"));
    return !released && !state.contains("FUTURE") && !state.contains("EXTERNAL");
  }

  private static ListedNode on(String line) {
    Map<String, String> fields = Scontrol.fields(line);
    String name = fields.getOrDefault("NodeName", "");
    String state = fields.getOrDefault("State", "");
    if (name.isEmpty() || state.isEmpty()) {
      throw cutShort();
    }
    String hostName = host(fields.getOrDefault("NodeHostName", ""), name);
    return new ListedNode(
        name,
        hostName,
        host(fields.getOrDefault("NodeAddr", ""), hostName),
        Set.copyOf(List.of(state.split("\\+", -1))),
        !Gres.parse(fields.getOrDefault("Gres", ""), "").isEmpty());
  }

  private static String host(String text, String fallback) {
    return text.matches("[\\w.:-]+") ? text : fallback;
  }

  private static Failure cutShort() {
    return new Failure("scontrol's list of nodes is cut short");
  }
}
