package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.process.SideTasks;
import jobstats.core.slurm.LimitHolders;
import jobstats.core.slurm.LimitRecord;
import jobstats.core.slurm.QueueQueries;
import jobstats.core.slurm.Slurm;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;
import org.jspecify.annotations.Nullable;

/** What Slurm allows on one cluster. Each part is asked for once, and only if advice needs it. */
public final class Cluster {
  private static final int FEW_NODES = 4;
  private static final Pattern MINIMUM = Pattern.compile(" MinTRESPJ=\\w");
  private static final int MOST_ACCOUNT_LEVELS = 32;

  private final Set<String> askedNodes = new HashSet<>();
  private final Function<List<String>, String> slurm;
  private final Supplier<Inventory> inventory;
  private final Map<List<String>, String> answers = new HashMap<>();
  private final Optional<String> name;
  private @Nullable List<Partition> partitions;
  private @Nullable Map<String, LimitRecord> qos;
  private @Nullable Inventory nodes;
  private Set<String> expectedUsers = Set.of();
  private @Nullable Map<String, List<LimitRecord>> byAccount;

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
        : inventory().node(node);
  }

  Optional<Partition> partition(String wanted) {
    return partitions().stream().filter(partition -> partition.name().equals(wanted)).findAny();
  }

  /** Starts on the partitions, which nearly all advice needs, while the caller reads the runs. */
  public void readAhead(SideTasks tasks) {
    tasks.run(this::partitions);
  }

  synchronized List<Partition> partitions() {
    if (partitions == null) {
      partitions = Partition.parse(show("partitions"), show("config"));
    }
    return partitions;
  }

  Stream<Node> nodes(Partition partition) {
    Inventory known = inventory();
    return partition.nodes().stream().flatMap(node -> known.node(node).stream());
  }

  boolean hasOnlyGpuNodes() {
    return inventory().nodes().stream().noneMatch(node -> node.gpus().isEmpty());
  }

  Optional<LimitRecord> qos(String wanted) {
    return Optional.ofNullable(allQos().get(wanted.toLowerCase(Locale.ROOT)));
  }

  /** A job's QOS can cost an exchange with slurmdbd, which this spares where none has a minimum. */
  boolean anyQosHasMinimum() {
    return allQos().values().stream().anyMatch(one -> MINIMUM.matcher(one.line()).find());
  }

  /** If there are several, the controller is asked once for the associations of them all. */
  public synchronized void expectUsers(Set<String> users) {
    expectedUsers = users.size() > 1 ? new TreeSet<>(users) : Set.of();
    byAccount = null;
  }

  synchronized LimitHolders limitHolders(JobOwner owner) {
    QueueQueries queries = new QueueQueries(this::ask, name);
    if (!expectedUsers.contains(owner.user())) {
      return LimitHolders.of(queries, owner.user(), owner.account());
    }
    return new LimitHolders(
        queries,
        owner.account(),
        account ->
            associations(queries, account).stream()
                .filter(
                    one ->
                        one.get("UserName").isEmpty()
                            || one.get("UserName").equalsIgnoreCase(owner.user()))
                .toList());
  }

  private synchronized List<LimitRecord> associations(QueueQueries queries, String account) {
    if (byAccount == null) {
      byAccount =
          queries.associations(expectedUsers).stream()
              .collect(Collectors.groupingBy(one -> one.get("Account").toLowerCase(Locale.ROOT)));
    }
    return byAccount.getOrDefault(account.toLowerCase(Locale.ROOT), List.of());
  }

  /**
   * The controller tells their limits at once, where sacctmgr needs four exchanges with slurmdbd.
   */
  private synchronized Map<String, LimitRecord> allQos() {
    if (qos == null) {
      qos =
          show("assoc_mgr", "flags=qos")
              .lines()
              .filter(line -> line.startsWith("QOS=") && line.contains("("))
              .collect(
                  Collectors.toMap(
                      line ->
                          line.substring("QOS=".length(), line.indexOf('('))
                              .toLowerCase(Locale.ROOT),
                      LimitRecord::new,
                      (first, _) -> first));
    }
    return qos;
  }

  /** The controller does not tell by what a QOS multiplies an association's limits. */
  Optional<Double> limitFactor(String qosName) {
    return rows("qos", "name=" + qosName, "format=limitfactor")
        .filter(text -> text.matches("\\d{1,9}(\\.\\d{1,9})?"))
        .map(Double::valueOf)
        .filter(factor -> factor > 0)
        .findFirst();
  }

  /** The controller does not tell a QOS's flags. */
  boolean hasFlag(String qosName, String flag) {
    return rows("qos", "name=" + qosName, "format=flags")
        .anyMatch(flags -> List.of(flags.split(",", -1)).contains(flag));
  }

  /** Its parent, and so on up to root; empty if Slurm does not tell. */
  Optional<List<String>> accountsAbove(String account) {
    List<String> above = new ArrayList<>();
    String child = account;
    while (!child.equals("root") && above.size() < MOST_ACCOUNT_LEVELS) {
      String cluster =
          name.orElseGet(() -> Partition.settings(show("config")).getOrDefault("ClusterName", ""));
      Optional<String> parent =
          rows("assoc", "cluster=" + cluster, "account=" + child, "user=", "format=parentname")
              .filter(row -> !row.isEmpty())
              .findFirst();
      if (parent.isEmpty()) {
        return Optional.empty();
      }
      child = parent.get();
      above.add(child);
    }
    return Optional.of(above);
  }

  /** The types of GPU that any node has. */
  List<String> gpuTypes() {
    return inventory().nodes().stream()
        .flatMap(node -> node.gpus().stream())
        .map(Gres::name)
        .distinct()
        .toList();
  }

  static int gpus(Node node, String type) {
    return node.gpus().stream()
        .filter(gres -> type.isEmpty() || gres.name().equalsIgnoreCase(type))
        .mapToInt(Gres::number)
        .sum();
  }

  private synchronized Inventory inventory() {
    if (nodes == null) {
      nodes = inventory.get();
    }
    return nodes;
  }

  private Stream<String> rows(String... what) {
    return ask(Stream.concat(
                Stream.of("sacctmgr", "--noheader", "--parsable2", "show"), Stream.of(what))
            .toList())
        .lines();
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
