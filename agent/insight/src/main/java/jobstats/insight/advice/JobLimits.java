package jobstats.insight.advice;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.job.SlurmAmount;
import jobstats.energy.gpu.Node;

/** What partitions, QOS and associations allow one job. */
final class JobLimits {
  /**
   * The most that a partition has for a job of some size: {@code bytes} and {@code cpus} are a
   * node's.
   */
  record Offer(String partition, long seconds, double bytes, int cpus, int cpusPerGpu) {
    Offer atMost(double mostBytes) {
      return new Offer(partition, seconds, Math.min(bytes, mostBytes), cpus, cpusPerGpu);
    }
  }

  private final Cluster cluster;
  private final Allocator allocator;
  private final String account;
  private final AccountingLimits accounting;

  JobLimits(Cluster cluster, Allocator allocator, JobOwner owner, Supplier<String> findQos) {
    this.cluster = cluster;
    this.allocator = allocator;
    this.account = owner.account();
    this.accounting = new AccountingLimits(cluster, owner, findQos);
  }

  Cluster cluster() {
    return cluster;
  }

  /** From the job's own partition, if Slurm tells of it. */
  Optional<Offer> own(ResourceRequest size) {
    return cluster
        .partition(size.partition())
        .flatMap(partition -> offer(partition, size))
        .map(offer -> withinAllListed(offer, size));
  }

  /** That, and if the job can move, those of the other partitions that would take it as it is. */
  List<Offer> offers(ResourceRequest size, boolean canMove) {
    boolean whole = allocator.partitionGivesWholeNodes(size.partition());
    Stream<Offer> others =
        cluster.partitions().stream()
            .filter(other -> canMove && !other.name().equals(size.partition()))
            .filter(other -> other.givesWholeNodes() == whole && !other.givesWholeSockets())
            .filter(
                other ->
                    size.gpus() == 0
                        || allocator.partitions(size.partition()).allMatch(other::hasGpuDefaultsOf))
            .filter(other -> allocator.hasNodesIn(other.name(), size.nodes()))
            .filter(other -> other.admits(accounting.qos(), size.nodes()))
            .filter(accounting::admits)
            .filter(other -> other.admits(account, () -> cluster.accountsAbove(account)))
            .filter(other -> belowMinimum(size.placed(other.name(), size.gpuType())).isEmpty())
            .flatMap(other -> offer(other, size).stream());
    return Stream.concat(own(size).stream(), others).toList();
  }

  int minNodes(String where) {
    return allocator.partitions(where).mapToInt(Partition::minNodes).max().orElse(0);
  }

  /** The least memory of a node that a QOS demands. */
  double minBytes(ResourceRequest size) {
    return minimum(size, "mem") * SlurmAmount.MEBIBYTE / size.nodes();
  }

  /** Why a QOS would hold a job of this size back as too small. */
  Optional<String> belowMinimum(ResourceRequest size) {
    return size.cpus() < minimum(size, "cpu")
            || size.gpus() < minimum(size, "gres/gpu")
            || size.nodes() < minimum(size, "node")
        ? Optional.of("the job's QOS, or its partition's, takes no job that small")
        : Optional.empty();
  }

  private double minimum(ResourceRequest size, String resource) {
    return allocator
        .partitions(size.partition())
        .mapToDouble(partition -> accounting.least(partition, resource))
        .max()
        .orElse(0);
  }

  /** Where a job is refused unless all its partitions would take it, the tightest counts. */
  private Offer withinAllListed(Offer own, ResourceRequest size) {
    List<Partition> all =
        allocator.partitions(own.partition()).filter(Partition::mustFitAllListed).toList();
    long seconds =
        all.stream().mapToLong(one -> maxSeconds(one, size)).reduce(own.seconds(), Math::min);
    double bytes =
        all.stream().mapToDouble(Partition::maxBytesPerNode).reduce(own.bytes(), Math::min);
    return new Offer(own.partition(), seconds, bytes, own.cpus(), own.cpusPerGpu());
  }

  private Optional<Offer> offer(Partition partition, ResourceRequest size) {
    boolean own = partition.name().equals(size.partition());
    // Other partitions' GPU nodes are not for a job that needs none.
    boolean anyNode = own || size.gpus() > 0 || cluster.hasOnlyGpuNodes();
    double cpus = Math.min(partition.maxCpusPerNode(), perNode(partition, "cpu", size));
    // A whole node comes with its GPUs of other types too.
    int ofType =
        Math.min(
            size.gpusPerNode(),
            allocator.takesWholeNodes(size.partition()) ? 1 : Integer.MAX_VALUE);
    List<Node> fitting =
        cluster
            .nodes(partition)
            .filter(node -> node.cpus() >= size.cpusPerNode() && (anyNode || node.gpus().isEmpty()))
            .filter(
                node ->
                    Cluster.gpus(node, "") >= size.gpusPerNode()
                        && Cluster.gpus(node, size.gpuType()) >= ofType)
            .sorted(Comparator.comparingDouble(JobLimits::room).reversed())
            .toList();
    boolean tooLarge =
        size.cpusPerNode() > cpus
            || size.gpusPerNode() > perNode(partition, "gres/gpu", size)
            || (!size.gpuType().isEmpty()
                && size.gpusPerNode() > perNode(partition, "gres/gpu:" + size.gpuType(), size))
            || size.nodes() > accounting.most(partition, "node", size.seconds());
    if (fitting.size() < size.nodes() || (tooLarge && !own)) {
      return Optional.empty();
    }
    Node smallest = fitting.get(size.nodes() - 1);
    double allowed =
        Math.min(
            partition.maxBytesPerNode(), perNode(partition, "mem", size) * SlurmAmount.MEBIBYTE);
    int share = smallest.cpus() / Math.max(1, Cluster.gpus(smallest, ""));
    return Optional.of(
        new Offer(
            partition.name(),
            maxSeconds(partition, size),
            Math.min(room(smallest), allowed),
            (int) Math.min(cpus, smallest.cpus()),
            (int) Math.min(share, cpus / Math.max(1, size.gpusPerNode()))));
  }

  /** The most of a resource that QOS and associations leave each node of the job. */
  private double perNode(Partition partition, String resource, ResourceRequest size) {
    return Math.min(
        Math.floor(accounting.most(partition, resource, size.seconds()) / size.nodes()),
        accounting.mostPerNode(partition, resource));
  }

  private long maxSeconds(Partition partition, ResourceRequest size) {
    Map<String, Double> held =
        Map.of(
            "cpu",
            (double) size.cpus(),
            "node",
            (double) size.nodes(),
            "mem",
            size.bytes() * size.nodes() / SlurmAmount.MEBIBYTE,
            "gres/gpu",
            (double) size.gpus(),
            "gres/gpu:" + size.gpuType(),
            (double) size.gpus());
    return Math.min(
        (long) accounting.mostSeconds(partition, held),
        accounting.liftsMaxTime(partition) ? Long.MAX_VALUE : partition.maxSeconds());
  }

  private static double room(Node node) {
    return node.memory().orElse(0) - node.reservedMemory();
  }
}
