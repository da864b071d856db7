package jobstats.insight.advice;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;
import org.jspecify.annotations.Nullable;

/**
 * Works out one script's next size. Each step builds on those before, so that they are right
 * together.
 */
final class Reviser {
  /** A rise by less than this is not worth staying in a partition for. */
  private static final double WORTHWHILE = 1.25;

  private final AdvisedJob subject;
  private final Request request;
  private final ResourceRequest before;
  private final Demand demand;
  private final Cluster cluster;
  private final LayoutFitter layout;
  private final Map<Aspect, String> remarks = new EnumMap<>(Aspect.class);
  private ResourceRequest size;
  private @Nullable String qos;
  private double slowdown = 1;
  private double mostBytes = Double.MAX_VALUE;

  Reviser(AdvisedJob subject, Cluster cluster) {
    this.subject = subject;
    this.request = subject.request();
    this.before = subject.size();
    this.demand = Demand.of(subject.history());
    this.cluster = cluster;
    this.layout = new LayoutFitter(request, demand.most());
    this.size = before;
  }

  Advice advise(Set<Aspect> aspects, Supplier<GpuCatalogue> catalogue) {
    if (demand.knowsLayout() && aspects.stream().anyMatch(Aspect::isOfLayout)) {
      obstacle()
          .ifPresentOrElse(
              words ->
                  aspects.stream()
                      .filter(Aspect::isOfLayout)
                      .forEach(aspect -> remarks.put(aspect, words)),
              () -> layOut(aspects, catalogue));
    }
    boolean byCore = request.memoryOption() == Option.MEM_PER_CPU;
    double bytes = demand.bytes(size, byCore);
    // A new layout needs a line for memory too, unless --mem is given and still enough.
    boolean needsLine =
        !size.hasLayoutOf(before)
            && (!request.hasMemoryPerNode()
                || (size.nodes() != before.nodes() && bytes > size.bytes()));
    bytes = aspects.contains(Aspect.MEMORY) || needsLine ? bytes : size.bytes();
    long seconds = aspects.contains(Aspect.TIME) ? demand.seconds(size, slowdown) : size.seconds();
    size = size.withLimits(bytes, seconds);
    if (bytes > before.bytes() || seconds > before.seconds()) {
      withinLimits();
    }
    if (size.equals(before)) {
      return new Advice(subject, size, List.of(), remarks);
    }
    int cores = coresFor(size.bytes()) * size.nodes();
    if (cores > size.cpus() && !size.hasLayoutOf(before)) {
      size = layout.withCores(size, cores);
    }
    cores = Math.max(cores, size.cpus());
    Wording wording =
        new Wording(
            request, before, size, Math.min(mostBytes, maxBytesPerCpu() * cores / size.nodes()));
    return new Advice(
        subject,
        wording.size().withLayout(size.nodes(), size.tasks(), cores, size.gpus()),
        wording.changes(),
        remarks);
  }

  /** The cores that Slurm gives a node of the job for so much memory, whatever it asks for. */
  private int coresFor(double bytes) {
    return (int) Math.ceil(bytes / maxBytesPerCpu());
  }

  private double maxBytesPerCpu() {
    return cluster
        .partition(size.partition())
        .map(Partition::maxBytesPerCpu)
        .orElse(Double.MAX_VALUE);
  }

  private Optional<String> obstacle() {
    if (cluster.partition(before.partition()).filter(Partition::givesWholeNodes).isPresent()
        && before.nodes() == 1) {
      return Optional.of(
          "The partition "
              + before.partition()
              + " gives only whole nodes, so asking for less there saves nothing.");
    }
    return request
        .tangle()
        .map(
            option ->
                "No line is given, as "
                    + option.spelling()
                    + " ties the job's cores, nodes and GPUs together.");
  }

  private void layOut(Set<Aspect> aspects, Supplier<GpuCatalogue> catalogue) {
    if (aspects.contains(Aspect.NODES) || aspects.contains(Aspect.GPUS)) {
      size = layout.fewerNodes(size);
    }
    if (cluster.partition(before.partition()).filter(Partition::givesWholeNodes).isPresent()) {
      return;
    }
    if (aspects.contains(Aspect.GPUS)) {
      step(layout.fewerGpus(size), 1);
    }
    if (aspects.contains(Aspect.MORE_CORES)) {
      size =
          offers(size).stream()
              .findFirst()
              .filter(this::isOwn)
              .map(offer -> layout.moreCores(size, offer.cpusPerGpu()))
              .orElse(size);
    } else if (aspects.contains(Aspect.CORES)) {
      double bytes = aspects.contains(Aspect.MEMORY) ? demand.bytes(size, false) : size.bytes();
      int forMemory = coresFor(bytes);
      ResourceRequest fewer = layout.fewerCores(size, forMemory);
      step(fewer, layout.slowdown(size, fewer));
      if (forMemory > 1) {
        remarks.put(
            Aspect.CORES,
            "In this partition, its memory takes "
                + Figures.count(forMemory, "core")
                + " per node.");
      }
    }
    if (aspects.contains(Aspect.GPU_TYPE)
        && size.gpus() > 0
        && !request.isPinned()
        && !request.takesWholeNodes()) {
      smallerGpu(catalogue.get());
    }
  }

  /** Takes a step unless it might slow a run beyond the time limit. */
  private boolean step(ResourceRequest next, double slower) {
    boolean fits =
        slower == 1
            || size.seconds() == 0
            || demand.secondsNeeded(slowdown * slower) <= size.seconds();
    if (fits) {
      size = next;
      slowdown *= slower;
    }
    return fits;
  }

  private void smallerGpu(GpuCatalogue catalogue) {
    for (SmallerGpu gpu : SmallerGpu.among(cluster.gpuTypes(), size, demand.most(), catalogue)) {
      Optional<Cluster.Offer> offer =
          offers(size.placed(size.partition(), gpu.type())).stream()
              .filter(one -> one.bytes() >= size.bytes() && one.seconds() >= size.seconds())
              .findFirst();
      if (offer.isPresent()
          && step(size.placed(offer.get().partition(), gpu.type()), gpu.slowdown())) {
        if (gpu.slowdown() > 1.05) {
          remarks.put(
              Aspect.GPU_TYPE,
              "It may run up to "
                  + Figures.brief(gpu.slowdown())
                  + " times as long on "
                  + gpu.type()
                  + ".");
        }
        return;
      }
    }
  }

  /** Keeps a rise within the job's partition, or moves to one that has more. */
  private void withinLimits() {
    List<Cluster.Offer> offers = offers(size);
    Aspect aspect = size.bytes() > before.bytes() ? Aspect.MEMORY : Aspect.TIME;
    if (offers.stream().noneMatch(this::isOwn)) {
      remarks.put(aspect, "Slurm did not tell the partition's limits, so check them.");
      return;
    }
    Cluster.Offer own = offers.getFirst();
    Cluster.Offer best =
        gain(own)
                >= Math.min(
                    WORTHWHILE, gain(new Cluster.Offer("", size.seconds(), size.bytes(), 0)))
            ? own
            : offers.stream()
                .filter(
                    offer ->
                        isOwn(offer)
                            || (offer.bytes() >= Math.min(size.bytes(), before.bytes())
                                && offer.seconds() >= Math.min(size.seconds(), before.seconds())))
                .min(
                    Comparator.comparingDouble((Cluster.Offer offer) -> -gain(offer))
                        .thenComparing(offer -> !isOwn(offer))
                        .thenComparingDouble(Cluster.Offer::bytes)
                        .thenComparingLong(Cluster.Offer::seconds))
                .orElse(own);
    String where =
        isOwn(best)
            ? ""
            : "The partition "
                + own.partition()
                + " has too little, but "
                + best.partition()
                + " has more. ";
    double bytes =
        Math.max(Math.min(size.bytes(), before.bytes()), Math.min(size.bytes(), best.bytes()));
    long seconds =
        Math.max(
            Math.min(size.seconds(), before.seconds()), Math.min(size.seconds(), best.seconds()));
    remarks.put(aspect, where.strip());
    if (bytes < size.bytes()) {
      remarks.put(
          Aspect.MEMORY,
          where
              + Figures.size(bytes)
              + " per node is the most there is for this job. Beyond that, make the work smaller or"
              + " spread it over more nodes.");
    }
    if (seconds < size.seconds()) {
      remarks.put(
          Aspect.TIME,
          where
              + Figures.duration(seconds)
              + " is the most there is for this job. Beyond that, split the work, or save its state"
              + " and go on in another job.");
    }
    mostBytes = Math.max(bytes, best.bytes());
    size = size.withLimits(bytes, seconds).placed(best.partition(), size.gpuType());
  }

  /** By how many times an offer raises what has to rise, up to what is wanted. */
  private double gain(Cluster.Offer offer) {
    return Math.min(
        size.bytes() > before.bytes()
            ? Math.min(size.bytes(), offer.bytes()) / before.bytes()
            : Double.MAX_VALUE,
        size.seconds() > before.seconds()
            ? (double) Math.min(size.seconds(), offer.seconds()) / (double) before.seconds()
            : Double.MAX_VALUE);
  }

  private boolean isOwn(Cluster.Offer offer) {
    return offer.partition().equals(size.partition());
  }

  private List<Cluster.Offer> offers(ResourceRequest of) {
    qos = qos == null ? subject.qos().get() : qos;
    return cluster.offers(of, subject.account(), qos, request.isPinned());
  }
}
