package jobstats.insight.advice;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.HostList;
import jobstats.core.job.SlurmAmount;
import jobstats.core.slurm.Scontrol;
import jobstats.insight.script.BatchScript;

/**
 * A partition, by the fields of {@code scontrol show partition}.
 *
 * @param site the settings of {@code scontrol show config}, which hold where it has none
 */
record Partition(Map<String, String> fields, Map<String, String> site) {
  /** The first release in which AllowAccounts covers sub-accounts. */
  private static final String SUB_ACCOUNTS = "23.02";

  static List<Partition> parse(String output, String config) {
    Map<String, String> site = settings(config);
    return output
        .lines()
        .filter(line -> line.startsWith("PartitionName="))
        .map(line -> new Partition(Scontrol.fields(line), site))
        .toList();
  }

  /** The lines {@code Key = value} of {@code scontrol show config}. */
  static Map<String, String> settings(String config) {
    return config
        .lines()
        .map(line -> line.split("=", 2))
        .filter(parts -> parts.length == 2)
        .collect(
            Collectors.toMap(
                parts -> parts[0].strip(), parts -> parts[1].strip(), (first, _) -> first));
  }

  String name() {
    return get("PartitionName");
  }

  String qos() {
    return get("QoS");
  }

  List<String> nodes() {
    return HostList.expand(get("Nodes"));
  }

  long maxSeconds() {
    return BatchScript.timeLimit(get("MaxTime")).map(Duration::toSeconds).orElse(Long.MAX_VALUE);
  }

  double maxBytesPerNode() {
    return memory("MaxMem", "PerNode").orElse(Double.MAX_VALUE);
  }

  /** Slurm gives a job that asks for more per core more cores. */
  double maxBytesPerCpu() {
    return memory("MaxMem", "PerCPU").orElse(Double.MAX_VALUE);
  }

  OptionalDouble defaultBytesPerCpu() {
    return memory("DefMem", "PerCPU");
  }

  Optional<String> defaultCpusPerGpu() {
    return Stream.of(get("JobDefaults"), site.getOrDefault("JobDefaults", ""))
        .flatMap(list -> Stream.of(list.split(",", -1)))
        .filter(entry -> entry.startsWith("DefCpuPerGPU="))
        .map(entry -> entry.substring(entry.indexOf('=') + 1))
        .findFirst();
  }

  /** Whether a job that names no time limit gets the same one there. */
  boolean hasDefaultTimeOf(Partition other) {
    return get("DefaultTime").equals(other.get("DefaultTime"))
        && qos().equals(other.qos())
        && (BatchScript.timeLimit(get("DefaultTime")).isPresent()
            || maxSeconds() == other.maxSeconds());
  }

  boolean hasDefaultMemoryOf(Partition other) {
    return defaultBytesPerCpu().isPresent()
        && defaultBytesPerCpu().equals(other.defaultBytesPerCpu());
  }

  /** Whether a GPU comes with the same cores and memory there. */
  boolean hasGpuDefaultsOf(Partition other) {
    return get("JobDefaults").equals(other.get("JobDefaults"));
  }

  double maxCpusPerNode() {
    return SlurmAmount.count(get("MaxCPUsPerNode")).orElse(Double.MAX_VALUE);
  }

  int minNodes() {
    return (int) SlurmAmount.count(get("MinNodes")).orElse(0);
  }

  /** Slurm 26.05 says so by {@code Exclusive}, and earlier ones by {@code OverSubscribe}. */
  boolean givesWholeNodes() {
    return get("OverSubscribe").equals("EXCLUSIVE")
        || List.of("NODE", "TOPO").contains(get("Exclusive"))
        || get("ExclusiveTopo").equals("YES")
        || site.getOrDefault("SelectType", "").equals("select/linear");
  }

  boolean givesWholeSockets() {
    String own = get("SelectTypeParameters");
    return (own.contains("CR_") ? own : site.getOrDefault("SelectTypeParameters", ""))
        .contains("CR_SOCKET");
  }

  boolean givesEachTaskACore() {
    return site.getOrDefault("SelectTypeParameters", "").contains("CR_ONE_TASK_PER_CORE");
  }

  /** Whether a job that lists it among others is refused if it passes this one's limits. */
  boolean mustFitAllListed() {
    return site.getOrDefault("EnforcePartLimits", "").equals("ALL");
  }

  /** Whether it surely takes the job. One that admits only some groups may not. */
  boolean admits(String qos, int nodes) {
    return get("State").equals("UP")
        && get("AllowGroups").equals("ALL")
        && !get("RootOnly").equals("YES")
        && !get("ReqResv").equals("YES")
        && !get("Hidden").equals("YES")
        && fields.getOrDefault("AllocNodes", "ALL").equals("ALL")
        && (list("AllowQos").isEmpty() || list("AllowQos").contains(qos))
        && !list("DenyQos").contains(qos)
        && nodes >= minNodes()
        && nodes <= SlurmAmount.count(get("MaxNodes")).orElse(nodes);
  }

  /** Whether it surely takes the account, which its lists can name by one {@code above} it. */
  boolean admits(String account, Supplier<Optional<List<String>>> above) {
    List<String> allowed = list("AllowAccounts");
    List<String> denied = list("DenyAccounts");
    if (!allowed.isEmpty()) {
      return allowed.contains(account)
          || (site.getOrDefault("SLURM_VERSION", "").compareTo(SUB_ACCOUNTS) >= 0
              && above.get().orElse(List.of()).stream().anyMatch(allowed::contains));
    }
    return denied.isEmpty()
        || (!denied.contains(account)
            && above.get().filter(parents -> Collections.disjoint(parents, denied)).isPresent());
  }

  /** Empty for ALL. */
  private List<String> list(String key) {
    return List.of("", "ALL").contains(get(key))
        ? List.of()
        : List.of(get(key).toLowerCase(Locale.ROOT).split(",", -1));
  }

  /** A limit or a default is either by the CPU or by the node, and the partition's comes first. */
  private OptionalDouble memory(String kind, String per) {
    Function<String, OptionalDouble> own =
        key -> SlurmAmount.bytes(get(kind + key), SlurmAmount.MEBIBYTE);
    return own.apply("PerCPU").isPresent() || own.apply("PerNode").isPresent()
        ? own.apply(per)
        : SlurmAmount.bytes(site.getOrDefault(kind + per, ""), SlurmAmount.MEBIBYTE);
  }

  private String get(String key) {
    return fields.getOrDefault(key, "");
  }
}
