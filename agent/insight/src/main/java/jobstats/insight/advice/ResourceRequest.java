package jobstats.insight.advice;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.text.Figures;
import jobstats.insight.script.BatchScript;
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
  private static final List<Option> LAYOUT =
      List.of(
          Option.NODES,
          Option.NTASKS,
          Option.NTASKS_PER_NODE,
          Option.CPUS_PER_TASK,
          Option.CPUS_PER_GPU);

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
        held.gpuTypes().size() == 1 ? held.gpuTypes().keySet().iterator().next() : "",
        attempt.memory().orElse(0) / held.nodes(),
        attempt.details().timeLimit().orElse(0));
  }

  /** This allocation, with the tasks and cores that {@code request} asked for to get it. */
  ResourceRequest askedBy(Request request) {
    int asked = tasks(request, nodes);
    int cores = cpus(request, asked, gpus);
    return request.whole() && cores <= cpus
        ? withLayout(nodes, asked, request.takesWholeNodes() ? cpus : cores, gpus)
        : this;
  }

  /** What a script would get. Where it is silent, that is what this run of it got. */
  ResourceRequest changedBy(Request request) {
    if (Stream.concat(LAYOUT.stream(), Request.GPUS.stream()).noneMatch(request::has)) {
      return withLimitsOf(request);
    }
    int count = request.count(Option.NODES).orElseGet(() -> impliedNodes(request));
    int asked = tasks(request, count);
    int cards = 0;
    String type = gpuType;
    for (Option option : Request.GPUS.reversed()) {
      Optional<GpuAsk> ask = request.gpus(option);
      if (ask.isPresent()) {
        int times = option == Option.GPUS ? 1 : option == Option.GPUS_PER_TASK ? asked : count;
        cards = ask.get().count() * times;
        type = ask.get().type().isEmpty() ? type : ask.get().type();
      }
    }
    boolean whole = request.takesWholeNodes();
    int cores = whole ? Math.max(asked, cpus / nodes * count) : cpus(request, asked, cards);
    cards = whole ? Math.max(cards, gpus / nodes * count) : cards;
    return withLayout(count, asked, cores, cards).placed(partition, type).withLimitsOf(request);
  }

  private int impliedNodes(Request request) {
    int asked = tasks(request, 1);
    OptionalInt perNode = request.count(Option.NTASKS_PER_NODE);
    int cards = request.gpus(Option.GPUS).map(GpuAsk::count).orElse(1);
    return request.has(Option.NTASKS) && perNode.isPresent()
        ? Math.ceilDiv(asked, perNode.getAsInt())
        : Math.min(nodes, Math.max(asked, cards));
  }

  private ResourceRequest withLimitsOf(Request request) {
    double units =
        switch (request.memoryOption()) {
          case MEM_PER_CPU -> (double) cpus / nodes;
          case MEM_PER_GPU -> (double) gpus / nodes;
          default -> 1;
        };
    List<String> named = List.of(request.value(Option.PARTITION).orElse(partition).split(",", -1));
    Optional<Duration> limit = request.value(Option.TIME).flatMap(BatchScript::timeLimit);
    return placed(named.contains(partition) ? partition : named.getFirst(), gpuType)
        .withLimits(
            request.memory().isPresent() ? request.memory().getAsDouble() * units : bytes,
            limit.map(time -> Math.ceilDiv(time.toSeconds(), 60) * 60).orElse(seconds));
  }

  private static int tasks(Request request, int nodes) {
    return request
        .count(Option.NTASKS)
        .orElse(times(nodes, request.count(Option.NTASKS_PER_NODE).orElse(1)));
  }

  /** The cores that {@code request} asks for with so many tasks and GPUs. */
  static int cpus(Request request, int tasks, int gpus) {
    return request.has(Option.CPUS_PER_GPU)
        ? Math.max(tasks, times(gpus, request.count(Option.CPUS_PER_GPU).orElse(1)))
        : times(tasks, request.count(Option.CPUS_PER_TASK).orElse(1));
  }

  private static int times(int one, int other) {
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
