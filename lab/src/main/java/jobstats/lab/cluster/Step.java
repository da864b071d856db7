package jobstats.lab.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A running job step on one node: a slurmstepd and the processes below it.
 *
 * @param gpus by Slurm's index
 */
record Step(
    long pid,
    long job,
    String node,
    int cpus,
    long memoryLimit,
    List<Integer> gpus,
    double cpuSeconds,
    long residentBytes,
    boolean suspended) {
  /** A het component's own id is here; its environment has the leader's. */
  private static final Pattern TITLE = Pattern.compile("slurmstepd: \\[(\\d+)\\.");

  /** The steps of the cluster that {@code slurmConf} describes. */
  static List<Step> running(String slurmConf) {
    List<Proc> all = Proc.all();
    Map<Long, List<Proc>> children = all.stream().collect(Collectors.groupingBy(Proc::parent));
    return all.stream()
        .filter(process -> process.name().equals("slurmstepd"))
        .flatMap(stepd -> of(stepd, below(stepd, children).toList(), slurmConf).stream())
        .toList();
  }

  private static Stream<Proc> below(Proc parent, Map<Long, List<Proc>> children) {
    return children.getOrDefault(parent.pid(), List.of()).stream()
        .flatMap(child -> Stream.concat(Stream.of(child), below(child, children)));
  }

  private static Optional<Step> of(Proc stepd, List<Proc> tasks, String slurmConf) {
    Matcher title = TITLE.matcher(stepd.commandLine());
    Map<String, String> environment = tasks.isEmpty() ? Map.of() : tasks.getFirst().environment();
    String node = environment.get("SLURMD_NODENAME");
    String cores = environment.get("SLURM_CPUS_ON_NODE");
    if (!title.lookingAt()
        || !slurmConf.equals(environment.get("SLURM_CONF"))
        || node == null
        || cores == null) {
      return Optional.empty();
    }
    int cpus = Integer.parseInt(cores);
    String perNode = environment.get("SLURM_MEM_PER_NODE");
    long megabytes =
        perNode != null
            ? Long.parseLong(perNode)
            : cpus * Long.parseLong(environment.getOrDefault("SLURM_MEM_PER_CPU", "0"));
    List<Integer> gpus =
        Arrays.stream(environment.getOrDefault("CUDA_VISIBLE_DEVICES", "").split(",", -1))
            .filter(gpu -> gpu.matches("\\d+"))
            .map(Integer::valueOf)
            .toList();
    return Optional.of(
        new Step(
            stepd.pid(),
            Long.parseLong(title.group(1)),
            node,
            cpus,
            megabytes << 20,
            gpus,
            tasks.stream().mapToDouble(Proc::cpuSeconds).sum(),
            tasks.stream().mapToLong(Proc::residentBytes).sum(),
            tasks.stream().allMatch(Proc::stopped)));
  }
}
