package jobstats.energy.gpu;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.job.SlurmAmount;
import jobstats.core.slurm.Scontrol;
import jobstats.core.slurm.Slurm;

/** A cluster's nodes as they are now. */
public final class Inventory {
  private final Map<String, Node> nodes = new LinkedHashMap<>();

  private Inventory() {}

  /** Asks slurmctld, in one call. */
  public static Inventory read(Slurm slurm, Optional<String> cluster) {
    List<String> arguments = new ArrayList<>(List.of("--all", "--oneliner"));
    cluster.ifPresent(name -> arguments.add("--clusters=" + name));
    arguments.addAll(List.of("show", "nodes"));
    return parse(slurm.command("scontrol", arguments).run());
  }

  /**
   * Only the nodes of a job on this cluster. Whatever scontrol is asked for, slurmctld sends it
   * every node; sinfo gets a single node alone.
   */
  public static Inventory ofJob(Slurm slurm, Job job) {
    if (job.allocation().nodes() > 1) {
      return parse(
          slurm
              .command("scontrol", List.of("--all", "--oneliner", "show", "nodes", job.nodeList()))
              .run());
    }
    List<String> command = askingFor(job.nodeList(), Optional.empty());
    return parse(slurm.command(command.getFirst(), command.subList(1, command.size())).run());
  }

  /** The command whose answer tells of one node. */
  public static List<String> askingFor(String node, Optional<String> cluster) {
    String format =
        "NodeName=%N CPUTot=%c Sockets=%X CoresPerSocket=%Y ThreadsPerCore=%Z RealMemory=%m Gres=%G"
            + " AvailableFeatures=%f";
    return Stream.concat(
            Stream.of(
                "sinfo", "--all", "--noheader", "--Node", "--nodes=" + node, "--format=" + format),
            cluster.map(name -> "--clusters=" + name).stream())
        .toList();
  }

  /** Reads the output of {@code scontrol --oneliner show nodes}. */
  public static Inventory parse(String output) {
    Inventory inventory = new Inventory();
    output
        .lines()
        .filter(line -> line.startsWith("NodeName="))
        .map(Inventory::nodeOn)
        .forEach(node -> inventory.nodes.putIfAbsent(node.name(), node));
    return inventory;
  }

  private static Node nodeOn(String line) {
    Map<String, String> fields = Scontrol.fields(line);
    String features = fields.getOrDefault("AvailableFeatures", "").replace("(null)", "");
    return new Node(
        fields.getOrDefault("NodeName", ""),
        count(fields, "CPUTot"),
        count(fields, "Sockets"),
        count(fields, "CoresPerSocket"),
        count(fields, "ThreadsPerCore"),
        SlurmAmount.bytes(fields.getOrDefault("RealMemory", ""), SlurmAmount.MEBIBYTE),
        SlurmAmount.bytes(fields.getOrDefault("MemSpecLimit", ""), SlurmAmount.MEBIBYTE).orElse(0),
        Gres.parse(fields.getOrDefault("Gres", ""), features));
  }

  private static int count(Map<String, String> fields, String key) {
    return (int) SlurmAmount.count(fields.getOrDefault(key, "")).orElse(1);
  }

  public List<Node> nodes() {
    return List.copyOf(nodes.values());
  }

  public Optional<Node> node(String name) {
    return Optional.ofNullable(nodes.get(name));
  }

  /**
   * The physical cores that a job has on a node. Accounting does not say how its CPUs are spread,
   * so evenly. On a node that has left the cluster, each CPU counts as a core.
   */
  public double cores(Job job, String node) {
    double cpus = (double) job.allocation().cpus() / job.allocation().nodes();
    return node(node).map(known -> known.cores(cpus)).orElse(cpus);
  }
}
