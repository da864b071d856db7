package jobstats.insight.nodes;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the nodes and GPUs to blame. It names the clearest, sets their runs aside and looks again,
 * so that a healthy node is not blamed for the jobs that it shared with a bad one.
 */
public final class SuspectSearch {
  /** The chance of any false alarm is at most the sum of these four: 5%. */
  private static final double SLOW_NODES_CHANCE = 0.035;

  private static final double CHANCE_OF_EACH_OTHER_TEST = 0.005;

  /** So many parts have their runs in memory at once. */
  private static final int AT_ONCE = 24;

  /** A part that shares more of its visits with one just named is tested again without them. */
  private static final double MOST_SHARED = 0.1;

  private static final int MOST_SPLITS = 8;

  /** A node with fewer visits than this counts as too little used to be judged. */
  private static final int FEW_VISITS = 5;

  /** No visit moves a mean by more than this logarithm. */
  private static final double CLIP = 0.5;

  private record Candidate(NodePart part, Set<Integer> windows, double score) {}

  /** The runs that speak against a part: all, or those of some quarters of the period. */
  private record Finding(PartRuns runs, boolean allAlong) {}

  private final NodeRuns runs;
  private final NodeKinds kinds;
  private final ZoneId zone;
  private final Map<NodePart, SuspectNode> suspects = new HashMap<>();

  private SuspectSearch(NodeRuns runs, NodeKinds kinds, ZoneId zone) {
    this.runs = runs;
    this.kinds = kinds;
    this.zone = zone;
  }

  /** {@code described} may lack any node. */
  public static NodeReport of(NodeRuns runs, Map<String, NodeDescription> described, ZoneId zone) {
    return new SuspectSearch(runs, new NodeKinds(described), zone).report();
  }

  private NodeReport report() {
    int splits = 0;
    while (splits < MOST_SPLITS && kinds.split(meanExcess())) {
      splits++;
    }
    Stream.of(Trouble.values()).forEach(this::search);
    Map<String, Integer> visits = new HashMap<>();
    forEachPeers(
        Trouble.SLOW,
        false,
        Set.of(),
        peers ->
            peers
                .visits()
                .forEach(
                    visit ->
                        visit.parts().forEach(part -> visits.merge(part.node(), 1, Integer::sum))));
    Set<String> all = runs.nodes();
    return NodeReport.of(
        suspects.values(),
        runs,
        kinds,
        all.stream()
            .filter(node -> visits.getOrDefault(node, 0) < FEW_VISITS)
            .collect(Collectors.toSet()),
        zone);
  }

  /** By node. Wide jobs are left out, as they spread one node's slowness over its neighbours. */
  private Map<String, Double> meanExcess() {
    Map<String, double[]> sums = new HashMap<>();
    forEachPeers(
        Trouble.SLOW,
        false,
        Set.of(),
        peers -> {
          if (peers.visits().getFirst().parts().size() > 2 || !peers.varies()) {
            return;
          }
          for (int i = 0; i < peers.visits().size(); i++) {
            for (NodePart part : peers.visits().get(i).parts()) {
              double[] sum = sums.computeIfAbsent(part.node(), _ -> new double[2]);
              sum[0] += peers.weight() * Math.clamp(peers.excess(i), -CLIP, CLIP);
              sum[1] += peers.weight();
            }
          }
        });
    Map<String, Double> means = new HashMap<>();
    sums.forEach((node, sum) -> means.put(node, sum[0] / sum[1]));
    return means;
  }

  /** A part is cleared if parts that were named after it explain its trouble. */
  private void search(Trouble trouble) {
    Set<NodePart> cleared = new HashSet<>();
    while (true) {
      Map<NodePart, Finding> named = findings(trouble, cleared);
      Optional<NodePart> explained =
          named.values().stream()
              .map(Finding::runs)
              .filter(
                  found ->
                      !found
                          .without(
                              named.keySet().stream()
                                  .filter(Predicate.not(found.part()::equals))
                                  .toList())
                          .matters(trouble))
              .map(PartRuns::part)
              .findFirst();
      if (explained.isEmpty()) {
        named.forEach(
            (part, found) ->
                suspects.merge(
                    part, SuspectNode.of(found.runs(), trouble, when(found)), SuspectNode::plus));
        return;
      }
      cleared.add(explained.get());
    }
  }

  /** In the order in which they were found. */
  private Map<NodePart, Finding> findings(Trouble trouble, Set<NodePart> cleared) {
    Map<NodePart, Finding> named = new LinkedHashMap<>();
    Set<NodePart> judged = new HashSet<>(cleared);
    while (true) {
      List<Candidate> candidates =
          Stream.of(false, true)
              .flatMap(ofGpus -> candidates(trouble, ofGpus, named.keySet()))
              .filter(one -> !judged.contains(one.part()))
              .sorted(
                  Comparator.comparingDouble(Candidate::score)
                      .reversed()
                      .thenComparing(one -> one.part().words()))
              .limit(AT_ONCE)
              .toList();
      if (candidates.isEmpty()) {
        return named;
      }
      Map<NodePart, PartRuns> details = details(trouble, candidates, named.keySet());
      for (Candidate candidate : candidates) {
        PartRuns all = Objects.requireNonNull(details.get(candidate.part()));
        PartRuns own = all.without(named.keySet());
        if (own.visits().size() >= (1 - MOST_SHARED) * all.visits().size()) {
          judged.add(candidate.part());
          judge(own, candidate.windows(), trouble)
              .ifPresent(found -> named.put(candidate.part(), found));
        }
      }
    }
  }

  /** By the whole period, or else by those quarters of it in which the trouble shows. */
  private static Optional<Finding> judge(PartRuns found, Set<Integer> windows, Trouble trouble) {
    if (found.matters(trouble)) {
      return Optional.of(new Finding(found, true));
    }
    Set<Integer> quarters = new HashSet<>(windows);
    quarters.removeIf(window -> !found.inQuarters(Set.of(window)).matters(trouble));
    return Optional.of(new Finding(found.inQuarters(quarters), false))
        .filter(some -> some.runs().matters(trouble));
  }

  private String when(Finding found) {
    IntSummaryStatistics starts = found.runs().runs().mapToInt(NodeRun::start).summaryStatistics();
    return found.allAlong() ? "" : " from " + day(starts.getMin()) + " to " + day(starts.getMax());
  }

  private Stream<Candidate> candidates(Trouble trouble, boolean ofGpus, Set<NodePart> named) {
    Map<NodePart, PartEvidence> evidence = new HashMap<>();
    forEachPeers(
        trouble,
        ofGpus,
        named,
        peers -> {
          if (!peers.varies()) {
            return;
          }
          double[] scores = peers.scores();
          double[] means = ChanceBound.means(scores);
          for (int i = 0; i < scores.length; i++) {
            NodeRun first = peers.visits().get(i).first();
            double excess = Math.clamp(peers.excess(i), -CLIP, CLIP);
            for (NodePart part : peers.visits().get(i).parts()) {
              evidence
                  .computeIfAbsent(part, _ -> new PartEvidence())
                  .add(quarter(first), first.user(), scores[i], means, excess, peers.weight());
            }
          }
        });
    boolean slow = trouble == Trouble.SLOW;
    double chance =
        (slow && !ofGpus ? SLOW_NODES_CHANCE : CHANCE_OF_EACH_OTHER_TEST) / evidence.size();
    double leastExcess = slow ? Math.log(PartRuns.LEAST_SLOWDOWN) / 3 : 0;
    // A GPU must be a hundred times likelier than its node to be named in the node's place.
    double handicap = ofGpus ? Math.log(100) : 0;
    return evidence.entrySet().stream()
        .map(
            one ->
                new Candidate(
                    one.getKey(),
                    one.getValue().windows(chance, leastExcess),
                    one.getValue().score() - handicap))
        .filter(one -> !one.windows().isEmpty());
  }

  private Map<NodePart, PartRuns> details(
      Trouble trouble, List<Candidate> candidates, Set<NodePart> named) {
    Map<NodePart, PartRuns> details = new HashMap<>();
    candidates.forEach(one -> details.put(one.part(), new PartRuns(one.part(), new ArrayList<>())));
    for (boolean ofGpus : candidates.stream().map(one -> one.part().isGpu()).distinct().toList()) {
      forEachPeers(
          trouble,
          ofGpus,
          named,
          peers -> {
            if (trouble == Trouble.FAILING || peers.varies()) {
              addVisits(peers, details);
            }
          });
    }
    return details;
  }

  private void addVisits(Peers peers, Map<NodePart, PartRuns> details) {
    for (int i = 0; i < peers.visits().size(); i++) {
      Visit visit = peers.visits().get(i);
      for (NodePart part : visit.parts()) {
        PartRuns own = details.get(part);
        List<Visit> others = own == null ? List.of() : peers.elsewhere(i, part);
        if (own != null && !others.isEmpty()) {
          own.visits()
              .add(
                  new PartRuns.Beside(
                      visit,
                      peers.usual(others),
                      peers.weight(),
                      quarter(visit.first()),
                      others.getFirst().first()));
        }
      }
    }
  }

  /** Without the runs that had a part which is already {@code named}. */
  private void forEachPeers(
      Trouble trouble, boolean ofGpus, Set<NodePart> named, Consumer<Peers> sink) {
    runs.forEachSeries(
        series -> {
          Map<String, List<NodeRun>> byKind = new HashMap<>();
          for (NodeRun run : series) {
            NodeRun.Placement place = run.placement();
            if (trouble.counts(run)
                && !place.parts(ofGpus).isEmpty()
                && (named.isEmpty()
                    || (Collections.disjoint(named, place.nodes())
                        && Collections.disjoint(named, place.cards())))) {
              byKind.computeIfAbsent(kinds.of(place.nodes()), _ -> new ArrayList<>()).add(run);
            }
          }
          byKind.values().forEach(alike -> Peers.of(alike, trouble, ofGpus).ifPresent(sink));
        });
  }

  private int quarter(NodeRun run) {
    return Math.clamp(
        (long) run.start() * PartEvidence.QUARTERS / Math.max(1, runs.until() - runs.from()),
        0,
        PartEvidence.QUARTERS - 1);
  }

  private LocalDate day(int start) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(runs.from() + start), zone);
  }
}
