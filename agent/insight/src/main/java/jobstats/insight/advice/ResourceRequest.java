package jobstats.insight.advice;

import java.util.List;
import java.util.Optional;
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
    if (Stream.of(
                Option.NODES,
                Option.NTASKS,
                Option.NTASKS_PER_NODE,
                Option.CPUS_PER_TASK,
                Option.CPUS_PER_GPU)
            .noneMatch(request::has)
        && Request.GPUS.stream().noneMatch(request::has)) {
      return withLimitsOf(request, cpus);
    }
    int count =
        request
            .count(Option.NODES)
            .orElse(
                request.has(Option.NTASKS) && request.count(Option.NTASKS_PER_NODE).isPresent()
                    ? Math.ceilDiv(
                        tasks(request, 1), request.count(Option.NTASKS_PER_NODE).getAsInt())
                    : Math.min(
                        nodes,
                        Math.max(
                            tasks(request, 1),
                            request.gpus(Option.GPUS).map(GpuAsk::count).orElse(1))));
    int asked = tasks(request, count);
    int cards = 0;
    String type = gpuType;
    for (Option option : Request.GPUS.reversed()) {
      Optional<GpuAsk> ask = request.gpus(option);
      if (ask.isPresent()) {
        cards =
            ask.get().count()
                * (option == Option.GPUS ? 1 : option == Option.GPUS_PER_TASK ? asked : count);
        type = ask.get().type().isEmpty() ? type : ask.get().type();
      }
    }
    boolean whole = request.takesWholeNodes();
    int cores = whole ? Math.max(asked, cpus / nodes * count) : cpus(request, asked, cards);
    return new ResourceRequest(
            partition,
            count,
            asked,
            cores,
            whole ? Math.max(cards, gpus / nodes * count) : cards,
            type,
            bytes,
            seconds)
        .withLimitsOf(request, cores);
  }

  private ResourceRequest withLimitsOf(Request request, int cores) {
    double units =
        switch (request.memoryOption()) {
          case MEM_PER_CPU -> (double) cores / nodes;
          case MEM_PER_GPU -> (double) gpus / nodes;
          default -> 1;
        };
    return new ResourceRequest(
        request
            .value(Option.PARTITION)
            .filter(names -> !List.of(names.split(",", -1)).contains(partition))
            .map(names -> names.split(",", -1)[0])
            .orElse(partition),
        nodes,
        tasks,
        cpus,
        gpus,
        gpuType,
        request.memory().isPresent() ? request.memory().getAsDouble() * units : bytes,
        request
            .value(Option.TIME)
            .flatMap(BatchScript::timeLimit)
            .map(limit -> Math.ceilDiv(limit.toSeconds(), 60) * 60)
            .orElse(seconds));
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

  /** Such as {@code 1 node, 4 cores, 1 GPU and 8GB of memory per node, for 01:00:00}. */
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
