package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.slurm.Scontrol;
import jobstats.core.slurm.Slurm;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;
import jobstats.insight.script.BatchScript;

/** What Slurm allows on one cluster. Each part is asked for once, and only if advice needs it. */
public final class Cluster {
  /** The most that a partition has for a job of some size: {@code bytes} are those of a node. */
  record Offer(String partition, long seconds, double bytes, int cpusPerGpu) {}

  private static final int FEW_NODES = 4;

  private final Set<String> askedNodes = new HashSet<>();
  private final Function<List<String>, String> slurm;
  private final Supplier<Inventory> inventory;
  private final Map<List<String>, String> answers = new HashMap<>();
  private final Optional<String> name;

  /** Naming the local cluster would cost each question an exchange with slurmdbd. */
  public Cluster(Slurm slurm, Optional<String> name, Supplier<Inventory> inventory) {
    this(
        command -> slurm.command(command.getFirst(), command.subList(1, command.size())).run(),
        name,
        inventory);
  }

  /** For one command, which has read no nodes yet. */
  public static Cluster of(Slurm slurm, Optional<String> name) {
    Inventories nodes = new Inventories(_ -> Inventory.read(slurm, name), Duration.ofHours(1));
    return new Cluster(slurm, name, () -> nodes.orNone(""));
  }

  /** {@code slurm} runs one of Slurm's commands. */
  public Cluster(
      Function<List<String>, String> slurm, Optional<String> name, Supplier<Inventory> inventory) {
    this.slurm = slurm;
    this.inventory = inventory;
    this.name = name;
  }

  /** The job's first node. sinfo tells of one node cheaply; past a few, all are read at once. */
  public synchronized Optional<Node> firstNode(Job job) {
    String node = job.nodes().stream().findFirst().orElse("none");
    if (askedNodes.size() < FEW_NODES) {
      askedNodes.add(node);
    }
    return askedNodes.contains(node)
        ? Inventory.parse(ask(Inventory.askingFor(node, name))).node(node)
        : inventory.get().node(node);
  }

  Optional<Partition> partition(String wanted) {
    return partitions().stream().filter(partition -> partition.name().equals(wanted)).findAny();
  }

  /**
   * From the job's own partition, if Slurm tells of it, and then from the others that would take
   * it.
   */
  List<Offer> offers(ResourceRequest asked, String account, String qos, boolean pinned) {
    Predicate<Partition> own = partition -> partition.name().equals(asked.partition());
    return partitions().stream()
        .filter(own.or(other -> !pinned && other.admits(account, qos, asked.nodes())))
        .sorted(Comparator.comparing(own.negate()::test))
        .flatMap(partition -> offer(partition, asked, qos).stream())
        .toList();
  }

  /** The types of GPU that any node has. */
  List<String> gpuTypes() {
    return inventory.get().nodes().stream()
        .flatMap(node -> node.gpus().stream())
        .map(Gres::name)
        .distinct()
        .toList();
  }

  private Optional<Offer> offer(Partition partition, ResourceRequest asked, String qos) {
    Inventory known = inventory.get();
    // Other partitions' GPU nodes are not for a job that needs none.
    boolean anyNode =
        partition.name().equals(asked.partition())
            || asked.gpus() > 0
            || known.nodes().stream().noneMatch(node -> node.gpus().isEmpty());
    List<Node> fitting =
        partition.nodes().stream()
            .flatMap(node -> known.node(node).stream())
            .filter(
                node -> node.cpus() >= asked.cpusPerNode() && (anyNode || node.gpus().isEmpty()))
            .filter(node -> gpus(node, asked.gpuType()) >= asked.gpusPerNode())
            .sorted(Comparator.comparingDouble(Cluster::room).reversed())
            .toList();
    if (fitting.size() < asked.nodes()) {
      return Optional.empty();
    }
    Node smallest = fitting.get(asked.nodes() - 1);
    long seconds = Math.min(partition.maxSeconds(), maxSeconds(qos, partition));
    double allowed =
        Math.min(partition.maxBytesPerNode(), partition.maxBytesPerCpu() * smallest.cpus());
    int cpusPerGpu = smallest.cpus() / Math.max(1, gpus(smallest, ""));
    return Optional.of(
        new Offer(partition.name(), seconds, Math.min(room(smallest), allowed), cpusPerGpu));
  }

  /**
   * The shorter {@code MaxWall} of the job's QOS and the partition's. The controller tells it at
   * once, where sacctmgr needs four exchanges with slurmdbd.
   */
  private long maxSeconds(String qos, Partition partition) {
    String names =
        Stream.concat(Stream.of(qos), partitions().stream().map(Partition::qos))
            .distinct()
            .collect(Collectors.joining(","));
    return show("assoc_mgr", "flags=qos", "qos=" + names)
        .lines()
        .filter(
            line ->
                Stream.of(qos, partition.qos())
                    .anyMatch(one -> line.startsWith("QOS=" + one + "(")))
        .map(line -> Scontrol.fields(line).getOrDefault("MaxWallPJ", ""))
        .flatMap(limit -> BatchScript.timeLimit(limit).stream())
        .mapToLong(Duration::toSeconds)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private static double room(Node node) {
    return node.memory().orElse(0) - node.reservedMemory();
  }

  private static int gpus(Node node, String type) {
    return node.gpus().stream()
        .filter(gres -> type.isEmpty() || gres.name().equalsIgnoreCase(type))
        .mapToInt(Gres::number)
        .sum();
  }

  private List<Partition> partitions() {
    return Partition.parse(show("partitions"));
  }

  private String show(String... what) {
    List<String> command = new ArrayList<>(List.of("scontrol", "--all", "--oneliner", "show"));
    name.ifPresent(other -> command.add(1, "--clusters=" + other));
    command.addAll(List.of(what));
    return ask(command);
  }

  /** Advice says so itself if it could not learn the limits. */
  private synchronized String ask(List<String> command) {
    return answers.computeIfAbsent(
        command,
        _ -> {
          try {
            return slurm.apply(command);
          } catch (Failure _) {
            return "";
          }
        });
  }
}
