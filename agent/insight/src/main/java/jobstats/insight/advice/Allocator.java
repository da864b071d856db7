package jobstats.insight.advice;

import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.job.SlurmAmount;
import jobstats.energy.gpu.Node;
import jobstats.insight.script.GpuAsk;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * Tells what Slurm gives a request. It starts from what a run really got, and works out only what
 * has changed since. Where that cannot be done exactly, it says why.
 */
final class Allocator {
  private final Request request;
  private final Cluster cluster;
  private final ResourceRequest ran;
  private final String partition;
  private final ResourceRequest named;
  private final Map<String, List<CoreRules>> rules = new HashMap<>();

  Allocator(Request written, Cluster cluster, ResourceRequest ran) {
    this.cluster = cluster;
    this.ran = ran;
    List<String> listed = listed(written, ran.partition());
    this.partition =
        written.submitted() || listed.contains(ran.partition())
            ? ran.partition()
            : listed.getFirst();
    boolean byDefault =
        written.whole()
            && ran.namedBy(written).gpus() > 0
            && !written.has(Option.CPUS_PER_TASK)
            && !written.has(Option.CPUS_PER_GPU);
    this.request =
        (byDefault ? cluster.partition(partition) : Optional.<Partition>empty())
            .flatMap(Partition::defaultCpusPerGpu)
            .map(count -> written.with(Option.CPUS_PER_GPU, count))
            .orElse(written);
    this.named = ran.namedBy(request).placed(partition, askedGpuType().orElse(ran.gpuType()));
  }

  /** With the cores that its partition gives each GPU unasked. */
  Request request() {
    return request;
  }

  /** What the request gets as it stands. */
  ResourceRequest current() {
    if (request.submitted()) {
      return ran;
    }
    ResourceRequest layout;
    if (isSilent()) {
      layout = named.withLayoutOf(ran);
    } else if (unknownLayout().isPresent() || explainsRun()) {
      layout = named.withLayoutOf(ran.askedBy(request));
    } else {
      layout = takesWholeNodes(partition) ? wholeNodes(named) : granted(forItsMemory(0), false);
    }
    return layout.withLimits(bytes(layout), seconds());
  }

  /** {@code current}, in the CPUs that options count: without those that rounding adds. */
  ResourceRequest asked(ResourceRequest current) {
    if (!request.whole() || unknownLayout().isPresent()) {
      return current;
    }
    boolean counted = !isSilent() && !takesWholeNodes(partition) && !getsCoresForMemory();
    return current.withCpus(
        counted
            ? named.cpus()
            : Math.max(current.tasks(), likely(partition).usableOf(current.cpus())));
  }

  /** The allocation for {@code asked}. */
  ResourceRequest granted(ResourceRequest asked, boolean whole) {
    return whole ? wholeNodes(asked) : asked.withCpus(likely(asked.partition()).allocated(asked));
  }

  /** The CPUs of an allocation that {@code --mem-per-cpu} is counted by, for each node. */
  double memoryCpus(ResourceRequest held) {
    return (double) likely(held.partition()).usableOf(held.cpus()) / held.nodes();
  }

  /** The same on the kind of node where {@code asked} gets the fewest. */
  double fewestMemoryCpus(ResourceRequest asked) {
    return (double)
            rules(asked.partition()).stream()
                .mapToInt(kind -> kind.usable(asked))
                .min()
                .orElseThrow()
        / asked.nodes();
  }

  /** Whether every kind of node in its partition gives {@code asked} the same number of CPUs. */
  boolean isAlikeOnAllNodes(ResourceRequest asked) {
    return rules(asked.partition()).stream()
            .mapToInt(kind -> kind.allocated(asked))
            .distinct()
            .count()
        == 1;
  }

  /**
   * Slurm can refuse GPUs to tasks that each end in a part of a core, as in {@code -N1 -n2 -c3
   * -G1}.
   */
  boolean splitsCores(ResourceRequest asked) {
    int each = asked.cpus() / asked.tasks();
    return asked.gpus() > 0
        && asked.tasks() > 1
        && each > 1
        && !request.has(Option.CPUS_PER_GPU)
        && rules(asked.partition()).stream().anyMatch(kind -> each % kind.threads() != 0);
  }

  /** How many of a node's CPUs the job could ask for. */
  int usableOf(String where, int cpus) {
    return rules(where).stream().mapToInt(kind -> kind.usableOf(cpus)).min().orElseThrow();
  }

  /** Why no line could change the job's cores, nodes or GPUs with a known result. */
  Optional<String> obstacle() {
    return unknownLayout()
        .or(
            () ->
                Optional.of("the job did not get what its script and command line ask for")
                    .filter(_ -> request.submitted() && request.whole() && !explainsRun()));
  }

  /**
   * Whether these options do not contradict each other, and some nodes can give them {@code size}.
   */
  boolean takes(Request revised, ResourceRequest size) {
    int gpus = size.namedBy(revised).gpusPerNode();
    List<Node> nodes = nodes(size.partition()).toList();
    return new Allocator(revised, cluster, size).conflict().isEmpty()
        && (nodes.isEmpty()
            || nodes.stream()
                .filter(node -> node.cpus() >= size.cpusPerNode())
                .anyMatch(node -> Cluster.gpus(node, askedGpuType().orElse("")) >= gpus));
  }

  /**
   * Why Slurm might give {@code asked} more than one allocation, under the options {@code revised}.
   */
  Optional<String> doubt(Request revised, ResourceRequest asked) {
    if (revised.has(Option.NODES) && revised.count(Option.NODES).isEmpty()) {
      return Optional.of("--nodes leaves the number of nodes to Slurm");
    }
    return spreadMatters(revised, asked)
        ? Optional.of("the cores that it gets depend on how Slurm spreads it over the nodes")
        : Optional.empty();
  }

  /** Whether the same options get the same CPUs there as in its own partition. */
  boolean allocatesAlike(String where) {
    return where.equals(partition)
        || (!takesWholeNodes(partition)
            && Set.copyOf(rules(where)).equals(Set.copyOf(rules(partition)))
            && maxBytesPerCpu(where) == maxBytesPerCpu(partition));
  }

  /** Whether enough of its nodes have the threads that the job names, and are not excluded. */
  boolean hasNodesIn(String where, int count) {
    return nodes(where, "").count() >= count;
  }

  /** Whether the run had as many CPUs on a node as some node of its partition has in all. */
  boolean ranOnWholeNodes() {
    return nodes(ran.partition(), "").anyMatch(node -> node.cpus() <= ran.cpusPerNode());
  }

  boolean partitionGivesWholeNodes(String where) {
    return partitions(where).anyMatch(Partition::givesWholeNodes);
  }

  /** The least of the partitions that the job may run in, as each may be the one that counts. */
  double maxBytesPerCpu(String where) {
    return partitions(where).mapToDouble(Partition::maxBytesPerCpu).min().orElse(Double.MAX_VALUE);
  }

  /** Whether Slurm adds cores to those that it names, as it asks for more than MaxMemPerCPU. */
  boolean getsCoresForMemory() {
    return request.whole() && forItsMemory(0).cpus() > named.cpus();
  }

  /** The partitions that the job may run in, if it is sent to {@code where}. */
  Stream<Partition> partitions(String where) {
    Set<String> names = new HashSet<>(where.equals(partition) ? listed(request, where) : List.of());
    names.add(where);
    return cluster.partitions().stream().filter(one -> names.contains(one.name()));
  }

  private static List<String> listed(Request request, String otherwise) {
    return List.of(request.value(Option.PARTITION).orElse(otherwise).split(",", -1));
  }

  /** A script without a layout is taken to ask for that of its run, as by a command line. */
  private boolean isSilent() {
    return !request.submitted()
        && Request.LAYOUT.stream().noneMatch(request::has)
        && partition.equals(ran.partition())
        && !explainsRun();
  }

  boolean takesWholeNodes(String where) {
    return request.takesWholeNodes() || partitionGivesWholeNodes(where);
  }

  private Optional<String> unknownLayout() {
    return request
        .overrider(Request.LAYOUT)
        .map(
            source ->
                "sbatch takes its cores, nodes or GPUs from " + source + ", over any #SBATCH line")
        .or(
            () ->
                request
                    .unsupportedOption()
                    .map(
                        option ->
                            option.spelling() + " ties the job's cores, nodes and GPUs together"))
        .or(this::conflict);
  }

  /** Slurm's releases settle these in different ways. */
  private Optional<String> conflict() {
    if (partitions(partition).anyMatch(Partition::givesWholeSockets)) {
      return Optional.of("its partition gives whole sockets");
    }
    if (partitions(partition).map(Partition::givesWholeNodes).distinct().count() > 1) {
      return Optional.of("only some of its partitions give whole nodes");
    }
    if (!request.whole()) {
      return Optional.empty();
    }
    if (request.count(Option.NTASKS_PER_NODE).stream()
        .anyMatch(each -> ResourceRequest.times(each, named.nodes()) != named.tasks())) {
      return Optional.of("--ntasks and --ntasks-per-node do not agree");
    }
    if (ResourceRequest.gpuCounts(request, named.nodes(), named.tasks()).distinct().count() > 1) {
      return Optional.of("its options ask for different numbers of GPUs");
    }
    boolean tasksMatter =
        request.has(Option.CPUS_PER_GPU)
            && (named.cpus() % named.tasks() != 0
                || named.cpus() != ResourceRequest.cpus(request, 0, named.gpus())
                || memoryRatio() > 1
                || rules(partition).stream()
                    .anyMatch(kind -> kind.corePerTask() && kind.threads() > 1));
    if (tasksMatter) {
      return Optional.of("the cores that it gets follow from more than --cpus-per-gpu");
    }
    int perCore = request.count(Option.NTASKS_PER_CORE).orElse(1);
    return perCore > 1 && rules(partition).stream().anyMatch(kind -> perCore < kind.threads())
        ? Optional.of("--ntasks-per-core leaves some threads of a core unused")
        : Optional.empty();
  }

  /** Whether the request, as it is now, can have got the run's nodes, cores and GPUs. */
  private boolean explainsRun() {
    if (named.nodes() != ran.nodes()) {
      return false;
    }
    if (takesWholeNodes(partition)) {
      return partition.equals(ran.partition());
    }
    // Slurm rounds the cores that it adds for --mem down to whole tasks, and may add none beside
    // GPUs.
    boolean hadThatMemory =
        request.memoryOption() == Option.MEM && request.memory().orElse(ran.bytes()) == ran.bytes();
    ResourceRequest least = hadThatMemory ? named : forItsMemory(named.cpus() / named.tasks() - 1);
    ResourceRequest most = forItsMemory(0);
    int spread = spreadMatters(request, most) ? named.nodes() - 1 : 0;
    return named.gpus() == ran.gpus()
        && rules(partition).stream()
            .anyMatch(kind -> ran.cpus() >= kind.allocated(least) - spread * kind.cpusPerCore())
        && rules(partition).stream()
            .anyMatch(kind -> ran.cpus() <= kind.allocated(most) + spread * kind.cpusPerCore());
  }

  /** Each node rounds its share up to whole cores, so uneven shares can get more. */
  private boolean spreadMatters(Request options, ResourceRequest asked) {
    boolean byGpu = options.has(Option.CPUS_PER_GPU);
    boolean even =
        byGpu
            ? options.gpus(Option.GRES).isPresent() || options.has(Option.GPUS_PER_NODE)
            : options.has(Option.NTASKS_PER_NODE) || asked.tasks() == asked.nodes();
    int share = asked.cpus() / Math.max(1, byGpu ? asked.gpus() : asked.tasks());
    return asked.nodes() > 1
        && !even
        && rules(asked.partition()).stream()
            .anyMatch(kind -> !kind.corePerTask() && share % kind.threads() != 0);
  }

  /** What it names, with the cores that MaxMemPerCPU adds, less {@code fewer} on each node. */
  private ResourceRequest forItsMemory(int fewer) {
    if (request.memoryOption() == Option.MEM_PER_CPU && request.memory().isPresent()) {
      return named.withCpus(ResourceRequest.times(named.cpus(), memoryRatio()));
    }
    double bytes =
        request.hasMemoryPerNode()
            ? request.memory().orElse(0)
            : request.has(request.memoryOption()) && request.memory().isEmpty() ? ran.bytes() : 0;
    int cpus =
        ResourceRequest.times(
            named.nodes(), (int) Math.ceil(bytes / maxBytesPerCpu(partition)) - fewer);
    return named.withCpus(Math.max(named.cpus(), cpus));
  }

  /**
   * Slurm multiplies the cores by this, and divides {@code --mem-per-cpu}, to stay in the limit.
   */
  private int memoryRatio() {
    return request.memoryOption() == Option.MEM_PER_CPU
        ? Math.max(1, (int) Math.ceil(request.memory().orElse(0) / maxBytesPerCpu(partition)))
        : 1;
  }

  private ResourceRequest wholeNodes(ResourceRequest asked) {
    Optional<Node> other =
        asked.partition().equals(ran.partition())
            ? Optional.empty()
            : nodes(asked.partition()).findFirst();
    int cpus = other.map(Node::cpus).orElse(ran.cpusPerNode()) * asked.nodes();
    int gpus = other.map(node -> Cluster.gpus(node, "")).orElse(ran.gpusPerNode()) * asked.nodes();
    return asked.withLayout(asked.nodes(), asked.tasks(), Math.max(asked.tasks(), cpus), gpus);
  }

  private double bytes(ResourceRequest held) {
    boolean same = held.cpus() == ran.cpus() && held.nodes() == ran.nodes();
    if (request.memory().isEmpty()) {
      OptionalDouble each =
          same || Request.MEMORY.stream().anyMatch(request::has)
              ? OptionalDouble.empty()
              : partitions(partition)
                  .flatMapToDouble(one -> one.defaultBytesPerCpu().stream())
                  .findFirst();
      return each.isPresent() ? each.getAsDouble() * memoryCpus(held) : ran.bytes();
    }
    double each = request.memory().getAsDouble();
    if (request.memoryOption() != Option.MEM_PER_CPU) {
      return request.hasMemoryPerNode() ? each : each * held.gpus() / held.nodes();
    }
    each = Math.ceil(each / memoryRatio() / SlurmAmount.MEBIBYTE) * SlurmAmount.MEBIBYTE;
    if (rules(partition).stream().allMatch(kind -> kind.threads() == 1)
        && unknownLayout().isEmpty()
        && !isSilent()
        && !takesWholeNodes(partition)) {
      return each * forItsMemory(0).cpus() / held.nodes();
    }
    // The run's nodes can have been of several kinds.
    IntSummaryStatistics usable =
        rules(partition).stream().mapToInt(kind -> kind.usableOf(held.cpus())).summaryStatistics();
    double counted = ran.bytes() * ran.nodes() / each;
    return same && counted >= usable.getMin() && counted <= usable.getMax()
        ? ran.bytes()
        : each * memoryCpus(held);
  }

  private long seconds() {
    long asked =
        request
            .timeLimit()
            .map(time -> Math.ceilDiv(time.toSeconds(), 60) * 60)
            .orElse(ran.seconds());
    boolean shortened =
        request.has(Option.TIME_MIN)
            && (request.has(Option.DEADLINE)
                || partitions(partition).anyMatch(one -> one.maxSeconds() < asked));
    return shortened ? Math.min(asked, ran.seconds()) : asked;
  }

  /** Those of the kind of node that the run most likely had. */
  private CoreRules likely(String where) {
    List<CoreRules> kinds = rules(where);
    ResourceRequest asked = forItsMemory(0);
    return kinds.stream()
        .filter(kind -> kind.allocated(asked) == ran.cpus())
        .findFirst()
        .orElse(kinds.getFirst());
  }

  /** One for each kind of node that could run the job. */
  private List<CoreRules> rules(String where) {
    return rules.computeIfAbsent(
        where,
        _ -> {
          boolean corePerTask = partitions(where).anyMatch(Partition::givesEachTaskACore);
          List<CoreRules> kinds =
              nodes(where)
                  .map(node -> (int) Math.round(1 / node.cores(1)))
                  .distinct()
                  .map(cpusPerCore -> CoreRules.of(request, cpusPerCore, corePerTask))
                  .toList();
          return kinds.isEmpty() ? List.of(rulesOfRun()) : kinds;
        });
  }

  /** Where Slurm tells of no nodes, the run itself shows how many CPUs a core counts as. */
  private CoreRules rulesOfRun() {
    List<CoreRules> kinds =
        IntStream.of(1, 2, 4).mapToObj(cpus -> CoreRules.of(request, cpus, false)).toList();
    return kinds.stream()
        .filter(kind -> kind.allocated(named) == ran.cpus())
        .findFirst()
        .orElse(kinds.getFirst());
  }

  private Stream<Node> nodes(String where) {
    return nodes(where, askedGpuType().orElse(""));
  }

  private Stream<Node> nodes(String where, String type) {
    Set<String> chosen = hosts(Option.NODELIST);
    Set<String> excluded = hosts(Option.EXCLUDE);
    int threads = request.count(Option.THREADS_PER_CORE).orElse(1);
    return partitions(where)
        .flatMap(cluster::nodes)
        .filter(node -> named.gpus() == 0 || Cluster.gpus(node, type) > 0)
        .filter(node -> node.threadsPerCore() >= threads && !excluded.contains(node.name()))
        .filter(node -> chosen.size() < named.nodes() || chosen.contains(node.name()));
  }

  private Set<String> hosts(Option option) {
    try {
      return request.value(option).map(list -> Set.copyOf(HostList.expand(list))).orElse(Set.of());
    } catch (Failure _) {
      // The option also takes a file's name.
      return Set.of();
    }
  }

  private Optional<String> askedGpuType() {
    return Request.GPUS.stream()
        .flatMap(option -> request.gpus(option).stream())
        .map(GpuAsk::type)
        .filter(type -> !type.isEmpty())
        .findFirst();
  }
}
