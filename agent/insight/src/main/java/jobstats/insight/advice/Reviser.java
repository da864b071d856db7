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

  private final AdvisedJob job;
  private final Request request;
  private final ResourceRequest before;
  private final Demand demand;
  private final Cluster cluster;
  private final LayoutFitter layout;
  private final Map<Aspect, String> remarks = new EnumMap<>(Aspect.class);
  private ResourceRequest after;
  private @Nullable String qos;
  private double slowdown = 1;
  private double mostBytes = Double.MAX_VALUE;

  Reviser(AdvisedJob job, Cluster cluster) {
    this.job = job;
    this.request = job.request();
    this.before = job.current();
    this.demand = Demand.of(job.history());
    this.cluster = cluster;
    this.layout = new LayoutFitter(request, demand.most());
    this.after = before;
  }

  Advice advise(Set<Aspect> aspects, Supplier<GpuCatalogue> catalogue) {
    List<Aspect> ofLayout = aspects.stream().filter(Aspect::isOfLayout).toList();
    if (demand.knowsLayout() && !ofLayout.isEmpty()) {
      obstacle()
          .ifPresentOrElse(
              words -> ofLayout.forEach(aspect -> remarks.put(aspect, words)),
              () -> layOut(aspects, catalogue));
    }
    boolean byCore = request.memoryOption() == Option.MEM_PER_CPU;
    double bytes = demand.bytes(after, byCore);
    // A new layout needs a line for memory too, unless --mem is given and still enough.
    boolean needsLine =
        !after.hasLayoutOf(before)
            && (!request.hasMemoryPerNode()
                || (after.nodes() != before.nodes() && bytes > after.bytes()));
    bytes = aspects.contains(Aspect.MEMORY) || needsLine ? bytes : after.bytes();
    long seconds =
        aspects.contains(Aspect.TIME) ? demand.seconds(after, slowdown) : after.seconds();
    after = after.withLimits(bytes, seconds);
    if (bytes > before.bytes() || seconds > before.seconds()) {
      withinLimits();
    }
    if (after.equals(before)) {
      return new Advice(job, after, List.of(), remarks);
    }
    int cores = coresFor(after.bytes()) * after.nodes();
    if (cores > after.cpus() && !after.hasLayoutOf(before)) {
      after = layout.withCores(after, cores);
    }
    cores = Math.max(cores, after.cpus());
    Wording wording =
        new Wording(
            request, before, after, Math.min(mostBytes, maxBytesPerCpu() * cores / after.nodes()));
    return new Advice(
        job,
        wording.after().withLayout(after.nodes(), after.tasks(), cores, after.gpus()),
        wording.changes(),
        remarks);
  }

  /** The cores that Slurm gives a node of the job for so much memory, whatever it asks for. */
  private int coresFor(double bytes) {
    return (int) Math.ceil(bytes / maxBytesPerCpu());
  }

  private double maxBytesPerCpu() {
    return cluster
        .partition(after.partition())
        .map(Partition::maxBytesPerCpu)
        .orElse(Double.MAX_VALUE);
  }

  /** Why the job's cores, nodes and GPUs cannot be advised on. */
  private Optional<String> obstacle() {
    if (getsWholeNodes() && before.nodes() == 1) {
      return Optional.of(
          "The partition %s gives only whole nodes, so asking for less there saves nothing."
              .formatted(before.partition()));
    }
    return request
        .unsupportedOption()
        .map(Option::spelling)
        .map("No line is given, as %s ties the job's cores, nodes and GPUs together."::formatted);
  }

  private boolean getsWholeNodes() {
    return cluster.partition(before.partition()).filter(Partition::givesWholeNodes).isPresent();
  }

  private void layOut(Set<Aspect> aspects, Supplier<GpuCatalogue> catalogue) {
    if (aspects.contains(Aspect.NODES) || aspects.contains(Aspect.GPUS)) {
      after = layout.fewerNodes(after);
    }
    if (getsWholeNodes()) {
      return;
    }
    if (aspects.contains(Aspect.GPUS)) {
      step(layout.fewerGpus(after), 1);
    }
    if (aspects.contains(Aspect.MORE_CORES)) {
      after =
          offers(after).stream()
              .findFirst()
              .filter(this::isOwn)
              .map(offer -> layout.moreCores(after, offer.cpusPerGpu()))
              .orElse(after);
    } else if (aspects.contains(Aspect.CORES)) {
      double bytes = aspects.contains(Aspect.MEMORY) ? demand.bytes(after, false) : after.bytes();
      int forMemory = coresFor(bytes);
      ResourceRequest fewer = layout.fewerCores(after, forMemory);
      step(fewer, layout.slowdown(after, fewer));
      if (forMemory > 1) {
        String cores = Figures.count(forMemory, "core");
        remarks.put(Aspect.CORES, "In this partition, its memory takes " + cores + " per node.");
      }
    }
    if (aspects.contains(Aspect.GPU_TYPE)
        && after.gpus() > 0
        && !request.isPinned()
        && !request.takesWholeNodes()) {
      smallerGpu(catalogue.get());
    }
  }

  /** Takes a step unless it might slow a run beyond the time limit. */
  private boolean step(ResourceRequest next, double slower) {
    boolean fits =
        slower == 1
            || after.seconds() == 0
            || demand.secondsNeeded(slowdown * slower) <= after.seconds();
    if (fits) {
      after = next;
      slowdown *= slower;
    }
    return fits;
  }

  private void smallerGpu(GpuCatalogue catalogue) {
    for (SmallerGpu gpu : SmallerGpu.among(cluster.gpuTypes(), after, demand.most(), catalogue)) {
      Optional<Cluster.Offer> offer =
          offers(after.placed(after.partition(), gpu.type())).stream()
              .filter(one -> one.bytes() >= after.bytes() && one.seconds() >= after.seconds())
              .findFirst();
      if (offer.isPresent()
          && step(after.placed(offer.get().partition(), gpu.type()), gpu.slowdown())) {
        if (gpu.slowdown() > 1.05) {
          String times = Figures.brief(gpu.slowdown()) + " times as long";
          remarks.put(Aspect.GPU_TYPE, "It may run up to " + times + " on " + gpu.type() + ".");
        }
        return;
      }
    }
  }

  /** Keeps a rise within the job's partition, or moves to one that has more. */
  private void withinLimits() {
    List<Cluster.Offer> offers = offers(after);
    Aspect aspect = after.bytes() > before.bytes() ? Aspect.MEMORY : Aspect.TIME;
    if (offers.stream().noneMatch(this::isOwn)) {
      remarks.put(aspect, "Slurm did not tell the partition's limits, so check them.");
      return;
    }
    Cluster.Offer own = offers.getFirst();
    double wanted = gain(new Cluster.Offer("", after.seconds(), after.bytes(), 0));
    double leastBytes = Math.min(after.bytes(), before.bytes());
    long leastSeconds = Math.min(after.seconds(), before.seconds());
    Cluster.Offer best =
        offers.stream()
            .filter(_ -> gain(own) < Math.min(WORTHWHILE, wanted))
            .filter(
                one -> isOwn(one) || (one.bytes() >= leastBytes && one.seconds() >= leastSeconds))
            .min(
                Comparator.comparingDouble((Cluster.Offer offer) -> -gain(offer))
                    .thenComparing(offer -> !isOwn(offer))
                    .thenComparingDouble(Cluster.Offer::bytes)
                    .thenComparingLong(Cluster.Offer::seconds))
            .orElse(own);
    String where =
        isOwn(best)
            ? ""
            : "The partition %s has too little, but %s has more. "
                .formatted(own.partition(), best.partition());
    double bytes = Math.clamp(best.bytes(), leastBytes, after.bytes());
    long seconds = Math.clamp(best.seconds(), leastSeconds, after.seconds());
    remarks.put(aspect, where.strip());
    if (bytes < after.bytes()) {
      remarks.put(
          Aspect.MEMORY,
          where
              + Figures.size(bytes)
              + " per node is the most there is for this job. Beyond that, make the work smaller or"
              + " spread it over more nodes.");
    }
    if (seconds < after.seconds()) {
      remarks.put(
          Aspect.TIME,
          where
              + Figures.duration(seconds)
              + " is the most there is for this job. Beyond that, split the work, or save its state"
              + " and go on in another job.");
    }
    mostBytes = Math.max(bytes, best.bytes());
    after = after.withLimits(bytes, seconds).placed(best.partition(), after.gpuType());
  }

  /** By how many times an offer raises what has to rise, up to what is wanted. */
  private double gain(Cluster.Offer offer) {
    return Math.min(
        after.bytes() > before.bytes()
            ? Math.min(after.bytes(), offer.bytes()) / before.bytes()
            : Double.MAX_VALUE,
        after.seconds() > before.seconds()
            ? (double) Math.min(after.seconds(), offer.seconds()) / (double) before.seconds()
            : Double.MAX_VALUE);
  }

  private boolean isOwn(Cluster.Offer offer) {
    return offer.partition().equals(after.partition());
  }

  private List<Cluster.Offer> offers(ResourceRequest wanted) {
    qos = qos == null ? job.qos().get() : qos;
    return cluster.offers(wanted, job.account(), qos, request.isPinned());
  }
}
