package jobstats.insight.advice;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jobstats.core.text.Figures;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * Works out a script's next nodes, cores and GPUs, and gives up any step whose result is unsure.
 */
final class LayoutReviser {
  private final Allocator allocator;
  private final Request request;
  private final JobLimits limits;
  private final Demand demand;
  private final LayoutFitter fitter;
  private final Map<Aspect, String> remarks;
  private final ResourceRequest before;

  /** {@link #before} and the next size, both in the CPUs that options count. */
  private final ResourceRequest asked;

  private ResourceRequest plan;
  private double slowdown = 1;

  LayoutReviser(
      Allocator allocator,
      ResourceRequest before,
      JobLimits limits,
      Demand demand,
      Map<Aspect, String> remarks) {
    this.allocator = allocator;
    this.request = allocator.request();
    this.limits = limits;
    this.demand = demand;
    this.fitter = new LayoutFitter(request, demand.most());
    this.remarks = remarks;
    this.before = before;
    this.asked = allocator.asked(before);
    this.plan = asked;
  }

  void revise(Set<Aspect> aspects, Supplier<List<SmallerGpu>> smallerGpus) {
    List<Aspect> ofLayout = aspects.stream().filter(Aspect::isOfLayout).toList();
    if (!demand.knowsLayout() || ofLayout.isEmpty()) {
      return;
    }
    if (getsWholeNodes() && before.nodes() == 1) {
      ofLayout.forEach(aspect -> remarks.put(aspect, wholeNodesRemark()));
      return;
    }
    Optional<String> reason = obstacle();
    if (reason.isEmpty()) {
      fit(aspects);
      reason = isChanged() ? objection() : Optional.empty();
      // Fewer CPUs that round up to the same cores save nothing.
      boolean futile =
          granted().cpus() == before.cpus()
              && plan.nodes() == before.nodes()
              && plan.gpus() == before.gpus();
      if (reason.isPresent() || futile) {
        plan = asked;
        slowdown = 1;
      }
      if (request.whole()
          && asked.tasks() <= asked.gpus()
          && plan.gpus() > 0
          && plan.tasks() > plan.gpus()) {
        remarks.put(
            Aspect.GPUS,
            "Its %s tasks are kept, and then share %s. If the program needs a GPU for each task, ask for as many tasks as GPUs."
                .formatted(plan.tasks(), Figures.count(plan.gpus(), "GPU")));
      }
      if (aspects.contains(Aspect.GPU_TYPE)
          && plan.gpus() > 0
          && !request.isPinned()
          && !request.takesWholeNodes()
          && !getsWholeNodes()) {
        smallerGpu(smallerGpus.get());
      }
    }
    reason.ifPresent(
        words ->
            ofLayout.forEach(
                aspect ->
                    remarks.put(
                        aspect, "No line is given for cores, nodes or GPUs, as " + words + ".")));
  }

  /** In the CPUs that options count. */
  ResourceRequest plan() {
    return plan;
  }

  /** The allocated ones, wherever more than rounding lies between the two. */
  Advice.NamedCpus namedCpus() {
    boolean unsure = obstacle().isPresent();
    return new Advice.NamedCpus(
        unsure || allocator.takesWholeNodes(before.partition()) ? before.cpus() : asked.cpus(),
        unsure || staysWhole() ? granted().cpus() : plan.cpus());
  }

  /** How many times as long a run may take with it. */
  double slowdown() {
    return slowdown;
  }

  boolean isChanged() {
    return !plan.hasLayoutOf(asked);
  }

  boolean isMoved() {
    return !plan.partition().equals(before.partition());
  }

  boolean keepsAllocation() {
    return !isChanged() && allocator.allocatesAlike(plan.partition());
  }

  /** What Slurm allocates for the plan. */
  ResourceRequest granted() {
    return keepsAllocation() ? plan.withLayoutOf(before) : allocator.granted(plan, staysWhole());
  }

  Wording wording() {
    return new Wording(request, asked, plan, staysWhole());
  }

  void moveTo(String partition) {
    plan = plan.placed(partition, plan.gpuType());
  }

  /** Why no line can change the job's cores, nodes or GPUs. */
  Optional<String> obstacle() {
    boolean memoryStays =
        request.hasMemoryPerNode() && before.nodes() == 1 && !allocator.getsCoresForMemory();
    return allocator
        .obstacle()
        .or(
            () ->
                request
                    .overrider(memoryStays ? List.of() : Request.MEMORY)
                    .map(
                        source ->
                            "its memory would have to follow, and sbatch takes that from "
                                + source));
  }

  boolean staysWhole() {
    return getsWholeNodes()
        || (request.takesWholeNodes()
            && plan.cpusPerNode() >= asked.cpusPerNode()
            && plan.gpusPerNode() >= asked.gpusPerNode());
  }

  /** Whether a line can give the job the cores that MaxMemPerCPU demands for its memory. */
  boolean canSetCores() {
    return !staysWhole()
        && obstacle().isEmpty()
        && allocator.doubt(wording().revised(), plan).isEmpty();
  }

  /** The most memory that MaxMemPerCPU leaves the job on a node with so many CPUs. */
  double mostBytes(String partition, int cpus) {
    double each = allocator.maxBytesPerCpu(partition);
    if (each == Double.MAX_VALUE) {
      return each;
    }
    if (!canSetCores()) {
      return each * Math.floorDiv(plan.cpus(), plan.nodes());
    }
    int step = Math.ceilDiv(fitter.unit(plan), plan.nodes());
    int top = allocator.usableOf(partition, cpus) / step * step;
    ResourceRequest there = plan.placed(partition, plan.gpuType());
    return each
        * IntStream.iterate(top, count -> count > 0, count -> count - step)
            .filter(count -> suitsAllNodes(there.withCpus(count * plan.nodes())))
            .findFirst()
            .orElse(top);
  }

  /** Asks for the cores that so much memory takes, as Slurm's own way of adding them is erratic. */
  void coverMemory(double bytes) {
    int needed = coresFor(bytes) * plan.nodes();
    if (allocator.getsCoresForMemory() && !isChanged()) {
      // The cores that came with its memory may have been at work.
      int own = ResourceRequest.cpus(request, plan.tasks(), plan.gpus());
      double busy = demand.knowsLayout() ? fitter.coresAtWork() : plan.cpus();
      plan =
          evenedOut(
              fitter.withCores(plan, Math.max(Math.max(own, needed), Math.min(plan.cpus(), busy))));
    } else if (needed
        > (request.memoryOption() == Option.MEM_PER_CPU
            ? allocator.fewestMemoryCpus(plan) * plan.nodes()
            : plan.cpus())) {
      plan = evenedOut(fitter.withCores(plan, needed));
    }
  }

  private int coresFor(double bytes) {
    return (int) Math.ceil(bytes / allocator.maxBytesPerCpu(plan.partition()));
  }

  String wholeNodesRemark() {
    return "The partition %s gives only whole nodes, so asking for a part of one saves nothing."
        .formatted(before.partition());
  }

  boolean getsWholeNodes() {
    return allocator.partitionGivesWholeNodes(before.partition());
  }

  private void fit(Set<Aspect> aspects) {
    if (aspects.contains(Aspect.NODES) || aspects.contains(Aspect.GPUS)) {
      plan = fitter.fewerNodes(plan, limits.minNodes(plan.partition()));
    }
    if (getsWholeNodes()) {
      return;
    }
    if (aspects.contains(Aspect.GPUS)) {
      plan = fitter.fewerGpus(plan);
    }
    if (aspects.contains(Aspect.MORE_CORES)) {
      limits
          .own(plan)
          .ifPresent(
              offer ->
                  plan =
                      fitter.moreCores(
                          plan, allocator.usableOf(plan.partition(), offer.cpusPerGpu())));
    } else if (aspects.contains(Aspect.CORES)) {
      fewerCores(aspects.contains(Aspect.MEMORY) ? demand.bytes(granted(), false) : plan.bytes());
    }
    if (isChanged() && !staysWhole()) {
      plan = evenedOut(fitter.withCores(plan, plan.cpus()));
    }
  }

  private void fewerCores(double bytes) {
    int forMemory = coresFor(bytes);
    // Without whole nodes, it loses the GPUs that it neither asked for nor used.
    int gpus =
        request.takesWholeNodes() && demand.most().gpusPerNode() == 0
            ? plan.namedBy(wording().revised()).gpus()
            : plan.gpus();
    ResourceRequest fewer =
        fitter.fewerCores(
            plan.withLayout(plan.nodes(), plan.tasks(), plan.cpus(), gpus), forMemory);
    if (fewer.cpus() < plan.cpus() && !step(fewer, fitter.slowdown(plan, fewer))) {
      remarks.put(Aspect.CORES, "Fewer cores could slow a run beyond its time limit.");
    }
    if (forMemory > 1 && forMemory <= asked.cpusPerNode()) {
      String cores = Figures.count(forMemory, "core");
      remarks.put(Aspect.CORES, "In this partition, its memory takes " + cores + " per node.");
    }
  }

  private boolean suitsAllNodes(ResourceRequest size) {
    return allocator.isAlikeOnAllNodes(size) && !allocator.splitsCores(size);
  }

  /** With the few more CPUs, if any, that make whole cores on every kind of node. */
  private ResourceRequest evenedOut(ResourceRequest size) {
    return IntStream.range(0, 4)
        .mapToObj(more -> size.withCpus(size.cpus() + more * fitter.unit(size)))
        .filter(this::suitsAllNodes)
        .findFirst()
        .orElse(size);
  }

  /** Why the plan cannot be put forward. */
  private Optional<String> objection() {
    Request revised = wording().revised();
    ResourceRequest named = plan.namedBy(revised);
    boolean worded =
        !request.whole()
            || (staysWhole()
                ? named.nodes() == plan.nodes()
                    && named.cpus() <= plan.cpus()
                    && named.gpus() <= plan.gpus()
                : named.hasLayoutOf(plan));
    if (!worded || !allocator.takes(revised, granted())) {
      return Optional.of("its options cannot ask for the smaller size");
    }
    if (!staysWhole() && !allocator.isAlikeOnAllNodes(plan)) {
      return Optional.of(
          "the CPUs that it would get differ between the kinds of node that it may run on");
    }
    return allocator
        .doubt(revised, plan)
        .filter(_ -> !staysWhole() || revised.count(Option.NODES).isEmpty())
        .or(() -> limits.belowMinimum(granted()));
  }

  /** Takes a step unless it might slow a run beyond the time limit. */
  private boolean step(ResourceRequest next, double slower) {
    boolean fits =
        slower == 1
            || plan.seconds() == 0
            || demand.secondsNeeded(slowdown * slower) + request.signalLead() <= plan.seconds();
    if (fits) {
      plan = next;
      slowdown *= slower;
    }
    return fits;
  }

  private void smallerGpu(List<SmallerGpu> candidates) {
    for (SmallerGpu gpu : candidates) {
      Optional<JobLimits.Offer> offer =
          limits.offers(plan.placed(plan.partition(), gpu.type()), !request.isPinned()).stream()
              .filter(one -> one.seconds() >= plan.seconds() && suits(one.partition()))
              .filter(
                  one ->
                      Math.min(one.bytes(), mostBytes(one.partition(), one.cpus())) >= plan.bytes())
              .findFirst();
      if (offer.isPresent()
          && step(plan.placed(offer.get().partition(), gpu.type()), gpu.slowdown())) {
        if (gpu.slowdown() > 1.05) {
          String times = Figures.brief(gpu.slowdown()) + " times as long";
          remarks.put(Aspect.GPU_TYPE, "It may run up to " + times + " on " + gpu.type() + ".");
        }
        return;
      }
    }
  }

  /** Whether what the plan would get in a partition can be told. */
  boolean suits(String partition) {
    return allocator.allocatesAlike(partition)
        || (staysWhole()
            ? obstacle().isEmpty()
            : canSetCores() && !allocator.splitsCores(plan.placed(partition, plan.gpuType())));
  }
}
