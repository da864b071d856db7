package jobstats.insight.advice;

import java.util.OptionalInt;
import java.util.stream.IntStream;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.text.Figures;
import jobstats.insight.script.GpuAsk;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * What a job holds. What is not known is 0, or empty.
 *
 * @param cpus over all nodes, like its tasks and GPUs
 * @param bytes of memory on each node
 * @param seconds its time limit
 */
public record ResourceRequest(
    String partition,
    int nodes,
    int tasks,
    int cpus,
    int gpus,
    String gpuType,
    double bytes,
    long seconds) {
  /**
   * Accounting has no tasks. A job on one node is taken to have one, and any other one on each
   * core.
   */
  static ResourceRequest of(Attempt attempt) {
    Allocation held = attempt.job().allocation();
    int cpus = Math.max(held.nodes(), held.cpus());
    return new ResourceRequest(
        attempt.details().partition(),
        held.nodes(),
        held.nodes() == 1 ? 1 : cpus,
        cpus,
        held.gpus(),
        held.gpuTypes().size() == 1 && held.untypedGpus() == 0
            ? held.gpuTypes().keySet().iterator().next()
            : "",
        attempt.memory().orElse(0) / held.nodes(),
        attempt.details().timeLimit().orElse(0));
  }

  /** This allocation, with the tasks that {@code request} asked for to get it. */
  ResourceRequest askedBy(Request request) {
    return request.whole()
        ? withLayout(nodes, Math.min(cpus, tasks(request, nodes)), cpus, gpus)
        : this;
  }

  /**
   * The nodes, tasks, cores and GPUs that {@code request} names, before Slurm rounds them up. Where
   * it leaves the number of nodes open, that is taken from this run.
   */
  ResourceRequest namedBy(Request request) {
    int count =
        Math.min(
            request.count(Option.NODES).orElseGet(() -> impliedNodes(request)),
            request.count(Option.NTASKS).orElse(Integer.MAX_VALUE));
    int asked = tasks(request, count);
    int cards = gpuCounts(request, count, asked).max().orElse(0);
    return withLayout(count, asked, cpus(request, asked, cards), cards);
  }

  /** The GPUs that each of its options comes to, with so many nodes and tasks. */
  static IntStream gpuCounts(Request request, int nodes, int tasks) {
    return Request.GPUS.stream()
        .flatMapToInt(
            option -> {
              int each = option == Option.GPUS ? 1 : option == Option.GPUS_PER_TASK ? tasks : nodes;
              return request.gpus(option).stream().mapToInt(ask -> times(ask.count(), each));
            });
  }

  private int impliedNodes(Request request) {
    if (request.has(Option.NODES) || request.has(Option.NODELIST)) {
      return nodes;
    }
    int asked = tasks(request, 1);
    OptionalInt perNode = request.count(Option.NTASKS_PER_NODE);
    int cards = request.gpus(Option.GPUS).map(GpuAsk::count).orElse(1);
    return request.has(Option.NTASKS) && perNode.isPresent()
        ? Math.ceilDiv(asked, perNode.getAsInt())
        : Math.min(nodes, Math.max(perNode.isPresent() ? 1 : asked, cards));
  }

  private static int tasks(Request request, int nodes) {
    // Given nodes and no tasks, sbatch makes a task for each thread of --threads-per-core.
    boolean counted = request.count(Option.NODES).isPresent() || request.has(Option.NODELIST);
    int implied = counted ? request.count(Option.THREADS_PER_CORE).orElse(1) : 1;
    return request
        .count(Option.NTASKS)
        .orElse(times(nodes, request.count(Option.NTASKS_PER_NODE).orElse(implied)));
  }

  /** The cores that {@code request} asks for with so many tasks and GPUs. */
  static int cpus(Request request, int tasks, int gpus) {
    return request.has(Option.CPUS_PER_GPU)
        ? Math.max(tasks, times(gpus, request.count(Option.CPUS_PER_GPU).orElse(1)))
        : times(tasks, request.count(Option.CPUS_PER_TASK).orElse(1));
  }

  static int times(int one, int other) {
    return (int) Math.min(1 << 24, (long) one * other);
  }

  int cpusPerNode() {
    return Math.ceilDiv(cpus, nodes);
  }

  int gpusPerNode() {
    return Math.ceilDiv(gpus, nodes);
  }

  boolean hasLayoutOf(ResourceRequest other) {
    return nodes == other.nodes && tasks == other.tasks && cpus == other.cpus && gpus == other.gpus;
  }

  ResourceRequest withLayout(int newNodes, int newTasks, int newCpus, int newGpus) {
    return new ResourceRequest(
        partition, newNodes, newTasks, newCpus, newGpus, gpuType, bytes, seconds);
  }

  ResourceRequest withLayoutOf(ResourceRequest other) {
    return withLayout(other.nodes, other.tasks, other.cpus, other.gpus);
  }

  ResourceRequest withCpus(int newCpus) {
    return withLayout(nodes, tasks, newCpus, gpus);
  }

  ResourceRequest withLimits(double newBytes, long newSeconds) {
    return new ResourceRequest(partition, nodes, tasks, cpus, gpus, gpuType, newBytes, newSeconds);
  }

  ResourceRequest placed(String newPartition, String newGpuType) {
    return new ResourceRequest(newPartition, nodes, tasks, cpus, gpus, newGpuType, bytes, seconds);
  }

  /** Such as {@code 1 node, 4 cores, 1 GPU, 8GB per node, 01:00:00}. */
  public String words() {
    return Figures.count(nodes, "node")
        + ", "
        + Figures.count(cpus, "core")
        + (gpus > 0
            ? ", " + Figures.count(gpus, "GPU") + (gpuType.isEmpty() ? "" : " (" + gpuType + ")")
            : "")
        + (bytes > 0 ? ", " + Figures.size(bytes) + " per node" : "")
        + (seconds > 0 ? ", " + Figures.duration(seconds) : "");
  }
}
