package jobstats.insight.capacity;

import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Allocation;
import jobstats.core.job.HostList;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.Slurm;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.Node;

/**
 * A cluster's nodes over time. Slurm's events say which there were, and when each was down. Only
 * the controller says which partitions a node is in, and only for today.
 */
public final class ClusterNodes {
  private final String cluster;
  private final List<PresentNode> today;
  private final Map<String, List<NodeEvents.Outage>> outages;
  private final Map<String, PresentNode> byName = new HashMap<>();
  private final List<Era> eras = new ArrayList<>();

  /**
   * A time in which the cluster's nodes stayed the same.
   *
   * @param present the places in {@link #today} of those that it had
   * @param hadOthers whether it had nodes that have left since
   */
  private record Era(long from, long until, Hardware size, BitSet present, boolean hadOthers) {}

  /** {@code today} is empty if the controller does not answer. */
  ClusterNodes(String cluster, NodeEvents events, List<PresentNode> today) {
    this.cluster = cluster;
    this.today = today;
    this.outages = events.outages();
    today.forEach(node -> byName.put(node.node().name(), node));
    List<NodeEvents.Registration> all = events.registrations();
    for (int i = 0; i < all.size(); i++) {
      Set<String> names = new HashSet<>(HostList.expand(all.get(i).nodeList()));
      BitSet present = new BitSet();
      IntStream.range(0, today.size())
          .filter(place -> names.contains(today.get(place).node().name()))
          .forEach(present::set);
      eras.add(
          new Era(
              all.get(i).from(),
              i + 1 < all.size() ? all.get(i + 1).from() : all.get(i).until(),
              Hardware.ofPast(all.get(i).tres(), size(present)),
              present,
              names.stream().anyMatch(name -> !byName.containsKey(name) && !isFuture(name))));
    }
  }

  /**
   * A {@link Failure} if the controller does not answer. Without events, today's nodes stand in.
   */
  public static ClusterNodes ask(Slurm slurm, String cluster, long from, long until, Log log) {
    List<PresentNode> today = PresentNode.ask(slurm, cluster);
    try {
      return new ClusterNodes(cluster, NodeEvents.ask(slurm, cluster, from, until), today);
    } catch (Failure e) {
      log.debug("for the capacity: " + Failure.reason(e));
      return new ClusterNodes(cluster, NodeEvents.NONE, today);
    }
  }

  public String cluster() {
    return cluster;
  }

  /** When Slurm's events begin. Empty without any; then today's nodes stand in. */
  public Optional<Long> firstEvent() {
    return eras.stream().map(Era::from).findFirst();
  }

  /**
   * Since when it has had nodes, for the same {@code firstStart} as {@link #supply}; 0 for always.
   */
  public long begin(long firstStart) {
    return firstEvent().filter(first -> firstStart >= first).orElse(0L);
  }

  /** A sentence, if other nodes stand in for those of some time after {@code from}. */
  public Optional<String> standIn(long from, long firstStart, ZoneId zone) {
    if (eras.isEmpty() && knowsToday()) {
      return Optional.of(
          "The capacity of "
              + cluster
              + " is that of today's nodes, as if they had been up for the whole period: Slurm does"
              + " not show its events.");
    }
    return firstEvent()
        .filter(time -> time > from && time > firstStart)
        .map(
            time ->
                "Slurm's events of %s begin at %s, so the time before counts with the nodes that it had then."
                    .formatted(cluster, Figures.minute(time, zone)));
  }

  /** A sentence, if slurmdbd may have purged outages from after {@code from}. */
  public static Optional<String> purgedOutages(
      AccountingRules rules, long from, ZonedDateTime now) {
    return rules
        .eventsPurgedBefore(now)
        .filter(time -> time.toEpochSecond() > from)
        .map(
            time ->
                "Slurm may have purged its events from before "
                    + time.toLocalDate()
                    + ", so nodes that were down until then may count as capacity.");
  }

  public boolean knowsToday() {
    return !today.isEmpty();
  }

  /**
   * The hours of these partitions, or without any of the cluster, from each of {@code bounds} to
   * the next. Empty if Slurm does not say.
   *
   * @param firstStart of the cluster's jobs. If one is older than the events, those were purged,
   *     and the first that is left stands in for them. Otherwise the cluster was not yet there.
   */
  public Optional<List<Supply>> supply(List<String> partitions, long[] bounds, long firstStart) {
    if (!knowsToday() && (eras.isEmpty() || !partitions.isEmpty())) {
      return Optional.empty();
    }
    List<Supply> steps = Stream.generate(Supply::new).limit(bounds.length - 1).toList();
    BitSet members = members(partitions);
    if (eras.isEmpty()) {
      Hardware size = size(members);
      spread(steps, bounds, 0, Long.MAX_VALUE, (step, hours) -> step.addNodes(size, hours));
      return Optional.of(steps);
    }
    boolean whole = members.cardinality() == today.size();
    long begin = begin(firstStart);
    long from = begin;
    for (Era era : eras) {
      BitSet present = (BitSet) members.clone();
      present.and(era.present());
      Hardware size = whole ? era.size() : size(present);
      spread(steps, bounds, from, era.until(), (step, hours) -> step.addNodes(size, hours));
      from = era.until();
    }
    for (String node :
        whole
            ? outages.keySet()
            : members.stream().mapToObj(place -> today.get(place).node().name()).toList()) {
      addOutages(node, whole, begin, steps, bounds);
    }
    return Optional.of(steps);
  }

  /** Whether, in the span, it had nodes that have left, and so are in no partition of today. */
  public boolean hadOtherNodes(long from, long until) {
    return knowsToday()
        && eras.stream()
            .anyMatch(era -> era.hadOthers() && era.from() < until && era.until() > from);
  }

  /** Whether it has GPUs that accounting counts neither for nodes nor for jobs. */
  public boolean hasUncountedGpus() {
    return today.stream().anyMatch(one -> !one.node().gpus().isEmpty() && one.size().cards() == 0);
  }

  public Set<String> partitions() {
    Set<String> names = new TreeSet<>();
    today.forEach(node -> names.addAll(node.partitions()));
    return names;
  }

  /** Today's nodes of these partitions, or without any of the cluster. */
  public List<Node> nodes(List<String> partitions) {
    return today.stream().filter(node -> node.isIn(partitions)).map(PresentNode::node).toList();
  }

  /** Today's GPUs of these partitions that jobs can also use through shards or MPS. */
  public double sharedGpus(List<String> partitions) {
    return today.stream()
        .filter(node -> node.isIn(partitions) && node.sharesGpus())
        .mapToDouble(node -> node.size().cards())
        .sum();
  }

  /** The model that any GPU of the partition has today. */
  public String gpuModel(String partition) {
    Set<String> models = size(members(List.of(partition))).cardsByModel().keySet();
    return models.size() == 1 ? models.iterator().next() : Hardware.UNTYPED;
  }

  /** A partition has the node at its size of today, so that is what it loses. */
  private void addOutages(
      String node, boolean whole, long begin, List<Supply> steps, long[] bounds) {
    Hardware present = byName.containsKey(node) ? byName.get(node).size() : new Hardware();
    Map<Allocation, Hardware> sizes = new HashMap<>();
    long counted = begin;
    for (NodeEvents.Outage outage : outages.getOrDefault(node, List.of())) {
      Hardware size =
          whole && outage.tres().cpus() > 0
              ? sizes.computeIfAbsent(outage.tres(), tres -> Hardware.ofPast(tres, present))
              : present;
      spread(
          steps,
          bounds,
          Math.max(counted, outage.from()),
          outage.until(),
          (step, hours) -> step.addOutage(outage.kind(), size, hours));
      counted = Math.max(counted, outage.until());
    }
  }

  /** The controller does not list such a node either. */
  private boolean isFuture(String node) {
    List<NodeEvents.Outage> own = outages.getOrDefault(node, List.of());
    return !own.isEmpty() && own.getLast().kind() == NodeEvents.Absence.FUTURE;
  }

  private BitSet members(List<String> partitions) {
    BitSet places = new BitSet();
    IntStream.range(0, today.size())
        .filter(place -> today.get(place).isIn(partitions))
        .forEach(places::set);
    return places;
  }

  private Hardware size(BitSet places) {
    Hardware sum = new Hardware();
    places.stream().forEach(place -> sum.add(today.get(place).size(), 1));
    return sum;
  }

  /** Gives {@code sink} each step that the span touches, with the hours that they share. */
  private static void spread(
      List<Supply> steps, long[] bounds, long from, long until, ObjDoubleConsumer<Supply> sink) {
    int found = Arrays.binarySearch(bounds, from);
    for (int i = Math.max(0, found < 0 ? -found - 2 : found);
        i < steps.size() && bounds[i] < until;
        i++) {
      long seconds = Math.min(until, bounds[i + 1]) - Math.max(from, bounds[i]);
      if (seconds > 0) {
        sink.accept(steps.get(i), seconds / 3600.0);
      }
    }
  }
}
