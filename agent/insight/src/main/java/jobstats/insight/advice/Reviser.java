package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.diagnosis.Headroom;
import jobstats.insight.script.Change;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * Works out one script's next size. Each step builds on those before, so that they are right
 * together.
 */
final class Reviser {
  /** A rise by less than this is not worth staying in a partition for. */
  private static final double WORTHWHILE = 1.25;

  private final AdvisedJob job;
  private final Allocator allocator;
  private final Request request;
  private final ResourceRequest before;
  private final Demand demand;
  private final JobLimits limits;
  private final LayoutReviser layout;
  private final Map<Aspect, String> remarks = new EnumMap<>(Aspect.class);
  private double bytes;
  private long seconds;
  private double mostBytes = Double.MAX_VALUE;

  Reviser(AdvisedJob job, Cluster cluster) {
    this.allocator = new Allocator(job.request(), cluster, job.current());
    this.request = allocator.request();
    this.before = allocator.current();
    this.job = job.getting(before);
    this.demand = Demand.of(job.history());
    this.limits = new JobLimits(cluster, allocator, job.owner(), job.qos());
    this.layout = new LayoutReviser(allocator, before, limits, demand, remarks);
  }

  Advice advise(Set<Aspect> aspects, Supplier<GpuCatalogue> catalogue) {
    layout.revise(
        aspects,
        () ->
            SmallerGpu.among(
                limits.cluster().gpuTypes(), layout.plan(), demand.most(), catalogue.get()));
    bytes = wantedBytes(aspects.contains(Aspect.MEMORY));
    seconds = aspects.contains(Aspect.TIME) ? wantedSeconds() : before.seconds();
    if (bytes > before.bytes() || seconds > before.seconds()) {
      withinLimits();
    }
    boolean resized = bytes != before.bytes() || layout.isChanged() || layout.isMoved();
    boolean setsCores = resized && layout.canSetCores();
    if (setsCores) {
      layout.coverMemory(bytes);
    }
    Wording wording = layout.wording();
    if (setsCores && allocator.getsCoresForMemory()) {
      wording.cores();
    }
    ResourceRequest after =
        setsCores && allocator.getsCoresForMemory()
            ? allocator.granted(layout.plan(), false)
            : layout.granted();
    boolean keepsDefault =
        !request.has(request.memoryOption())
            && after.hasLayoutOf(before)
            && hasSame(Partition::hasDefaultMemoryOf);
    if (resized
        && bytes > 0
        && (bytes != before.bytes() || !(request.hasMemoryPerNode() || keepsDefault))) {
      bytes = wordMemory(wording, after);
    }
    if (seconds != before.seconds()
        || (seconds > 0 && !request.has(Option.TIME) && !hasSame(Partition::hasDefaultTimeOf))) {
      wording.time(seconds);
    }
    if (!layout.keepsAllocation()
        && !layout.staysWhole()
        && !allocator.isAlikeOnAllNodes(layout.plan())) {
      remarks.merge(
          Aspect.CORES,
          "Its nodes differ in threads per core, and so in the CPUs that they count for it.",
          (one, other) -> one + " " + other);
    }
    List<Change> changes = new ArrayList<>(wording.changes());
    if (layout.isChanged()
        && mayBeExclusive()
        && (after.cpusPerNode() < before.cpusPerNode()
            || after.gpusPerNode() < before.gpusPerNode())) {
      changes.addFirst(new Change(Option.EXCLUSIVE, Optional.empty()));
    }
    return new Advice(
        job,
        after.withLimits(bytes, seconds),
        layout::namedCpus,
        List.copyOf(changes),
        remarks,
        () -> ceiling(after));
  }

  /** Whether a script that is not known may have asked for whole nodes. */
  private boolean mayBeExclusive() {
    return !request.whole() && !request.has(Option.EXCLUSIVE) && allocator.ranOnWholeNodes();
  }

  private ResourceRequest ceiling(ResourceRequest size) {
    return limits
        .own(size)
        .map(
            offer ->
                size.withLimits(
                    Math.max(
                        0,
                        Math.min(offer.bytes(), layout.mostBytes(offer.partition(), offer.cpus()))),
                    offer.seconds() == Long.MAX_VALUE ? 0 : offer.seconds()))
        .orElse(size.withLimits(0, 0));
  }

  /** Whether the partition that the job goes to has one of its defaults in common with its own. */
  private boolean hasSame(BiPredicate<Partition, Partition> setting) {
    return !layout.isMoved()
        || allocator
            .partitions(layout.plan().partition())
            .allMatch(
                next ->
                    allocator
                        .partitions(before.partition())
                        .allMatch(own -> setting.test(own, next)));
  }

  private double wantedBytes(boolean advised) {
    ResourceRequest size = layout.granted();
    double wanted = demand.bytes(size, request.memoryOption() == Option.MEM_PER_CPU);
    // A new layout needs a line for memory too, unless --mem is given and still enough.
    boolean needsLine =
        layout.isChanged()
            && (!request.hasMemoryPerNode()
                || (size.nodes() != before.nodes() && wanted > before.bytes()));
    if (!(advised || needsLine) || wanted == before.bytes()) {
      return before.bytes();
    }
    if (wanted < before.bytes() && layout.getsWholeNodes()) {
      remarks.put(Aspect.MEMORY, layout.wholeNodesRemark());
      return before.bytes();
    }
    String need = Figures.size(wanted) + " per node";
    Optional<String> reason = overridden(Request.MEMORY, "memory");
    if (reason.isEmpty()
        && allocator.getsCoresForMemory()
        && !layout.canSetCores()
        && (!layout.staysWhole() || request.memoryOption() == Option.MEM_PER_CPU)) {
      reason = Optional.of("in this partition the job's cores would change with its memory");
    }
    reason.ifPresent(words -> decline(Aspect.MEMORY, words, need));
    return reason.isPresent()
        ? before.bytes()
        : wanted < before.bytes()
            ? Math.clamp(limits.minBytes(size), wanted, before.bytes())
            : wanted;
  }

  /** The work has to be done before the job's --signal can come. */
  private long wantedSeconds() {
    long limit = before.seconds();
    long wanted = demand.seconds(layout.granted(), layout.slowdown());
    long lead = request.signalLead();
    if (lead > 0 && limit > 0 && (wanted != limit || lead >= limit)) {
      long need = Headroom.roundSeconds((double) (demand.secondsNeeded(layout.slowdown()) + lead));
      wanted =
          wanted > limit || lead >= limit
              ? Math.max(wanted, need)
              : Math.clamp(need, wanted, limit);
      remarks.put(
          Aspect.TIME,
          "With --signal, Slurm can signal the job "
              + Figures.duration(lead)
              + " before its time limit, so the limit includes that time.");
    }
    if (wanted == limit) {
      return limit;
    }
    Optional<String> reason = overridden(List.of(Option.TIME), "time limit");
    if (request.has(Option.DEADLINE) && (wanted > limit || request.has(Option.TIME_MIN))) {
      reason = Optional.of("--deadline decides how long it can run");
    } else if (wanted > limit
        && request.has(Option.TIME_MIN)
        && request.timeLimit().orElse(Duration.ZERO).toSeconds() > limit) {
      reason = Optional.of("Slurm shortened the limit that it asks for, which --time-min allows");
    }
    if (reason.isPresent()) {
      decline(Aspect.TIME, reason.get(), Figures.duration(wanted));
      return limit;
    }
    return wanted;
  }

  private Optional<String> overridden(List<Option> options, String what) {
    return request
        .overrider(options)
        .map(source -> "sbatch takes the " + what + " from " + source + ", over any #SBATCH line");
  }

  private void decline(Aspect aspect, String reason, String need) {
    remarks.put(aspect, Advice.declined(aspect.name().toLowerCase(Locale.ROOT), reason, need));
  }

  /**
   * Returns what a node then gets. A job that names no memory gets a default, mostly by the core.
   */
  private double wordMemory(Wording wording, ResourceRequest after) {
    boolean same = layout.keepsAllocation() && !allocator.getsCoresForMemory();
    double had = request.memory().orElse(0);
    double units = 1;
    double fewest = 1;
    double most = mostBytes;
    if (!same && request.memoryOption() != Option.MEM) {
      most = Math.max(before.bytes(), limits.own(after).map(JobLimits.Offer::bytes).orElse(most));
    }
    double mostEach = most;
    if (request.memoryOption() == Option.MEM_PER_CPU) {
      units = same && had > 0 ? before.bytes() / had : allocator.memoryCpus(after);
      fewest =
          layout.staysWhole() || layout.obstacle().isPresent()
              ? units
              : Math.min(units, allocator.fewestMemoryCpus(layout.plan()));
      // Five tasks on two nodes leave one of them with three.
      double fullest =
          same
              ? units
              : units * Math.ceilDiv(after.tasks(), after.nodes()) * after.nodes() / after.tasks();
      mostEach = Math.min(most / fullest, allocator.maxBytesPerCpu(after.partition()));
    } else if (request.memoryOption() == Option.MEM_PER_GPU) {
      units = Math.max(1, (double) after.gpus() / after.nodes());
      fewest = Math.floor(units);
      mostEach = most / Math.ceil(units);
    }
    // Neither rounding nor the nodes with the fewest CPUs may turn a cut into a rise.
    if (had > 0 && bytes <= had * (same ? units : fewest) && (same || bytes == had * fewest)) {
      mostEach = Math.min(mostEach, had);
    }
    return units * wording.memory(bytes, fewest, mostEach);
  }

  /** Keeps a rise within the job's partition, or moves to one that has more. */
  private void withinLimits() {
    ResourceRequest size = layout.granted();
    List<JobLimits.Offer> offers =
        limits.offers(size, !request.isPinned()).stream()
            .filter(offer -> layout.suits(offer.partition()))
            .map(offer -> offer.atMost(layout.mostBytes(offer.partition(), offer.cpus())))
            .toList();
    Aspect aspect = bytes > before.bytes() ? Aspect.MEMORY : Aspect.TIME;
    if (offers.stream().noneMatch(this::isOwn)) {
      remarks.put(aspect, "Slurm did not tell the partition's limits, so check them.");
      return;
    }
    JobLimits.Offer own = offers.getFirst();
    double wanted = gain(bytes, seconds);
    double leastBytes = Math.min(bytes, before.bytes());
    long leastSeconds = Math.min(seconds, before.seconds());
    JobLimits.Offer best =
        offers.stream()
            .filter(_ -> gain(own.bytes(), own.seconds()) < Math.min(WORTHWHILE, wanted))
            .filter(
                one -> isOwn(one) || (one.bytes() >= leastBytes && one.seconds() >= leastSeconds))
            .min(
                Comparator.comparingDouble(
                        (JobLimits.Offer offer) -> -gain(offer.bytes(), offer.seconds()))
                    .thenComparing(offer -> !isOwn(offer))
                    .thenComparingDouble(JobLimits.Offer::bytes)
                    .thenComparingLong(JobLimits.Offer::seconds))
            .orElse(own);
    String where =
        isOwn(best)
            ? ""
            : "The partition %s has too little, but %s has more. "
                .formatted(own.partition(), best.partition());
    if (!where.isEmpty()) {
      remarks.put(aspect, where.strip());
    }
    if (Math.max(best.bytes(), leastBytes) < bytes) {
      bytes = Math.max(best.bytes(), leastBytes);
      remarks.put(
          Aspect.MEMORY,
          where
              + Figures.size(bytes)
              + " per node is the most there is for this job. Beyond that, make the work smaller or"
              + " spread it over more nodes.");
    }
    if (Math.max(best.seconds(), leastSeconds) < seconds) {
      seconds = Math.max(best.seconds(), leastSeconds);
      remarks.put(
          Aspect.TIME,
          where
              + Figures.duration(best.seconds())
              + " is the most there is for this job"
              + (seconds > best.seconds()
                  ? ", though it asks for " + Figures.duration(seconds)
                  : "")
              + ". Beyond that, split the work, or save its state and go on in another job.");
    }
    mostBytes = Math.max(bytes, best.bytes());
    layout.moveTo(best.partition());
  }

  /** By how many times an offer raises what has to rise, up to what is wanted. */
  private double gain(double offeredBytes, long offeredSeconds) {
    return Math.min(
        bytes > before.bytes() ? Math.min(bytes, offeredBytes) / before.bytes() : Double.MAX_VALUE,
        seconds > before.seconds()
            ? (double) Math.min(seconds, offeredSeconds) / (double) before.seconds()
            : Double.MAX_VALUE);
  }

  private boolean isOwn(JobLimits.Offer offer) {
    return offer.partition().equals(layout.plan().partition());
  }
}
