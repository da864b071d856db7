package jobstats.insight.nodes;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import jobstats.insight.nodes.NodeRun.Sign;

/** The visits to one node or GPU, each beside the same workload elsewhere. */
record PartRuns(NodePart part, List<Beside> visits) {
  /** Healthy nodes of one make differ by a few percent. */
  static final double LEAST_SLOWDOWN = 1.15;

  /** One crash ends many users' jobs in the same minute, and is no pattern. */
  private static final int LEAST_FAILURES = 3;

  /**
   * @param usual the value elsewhere, by {@link Trouble#valueOf}
   * @param other one of the runs elsewhere
   */
  record Beside(Visit visit, double usual, double weight, int quarter, NodeRun other) {}

  PartRuns inQuarters(Set<Integer> quarters) {
    return new PartRuns(
        part, visits.stream().filter(one -> quarters.contains(one.quarter())).toList());
  }

  PartRuns without(Collection<NodePart> others) {
    return new PartRuns(
        part,
        visits.stream()
            .filter(one -> others.stream().noneMatch(one.visit().first().placement()::has))
            .toList());
  }

  Stream<NodeRun> runs() {
    return visits.stream().flatMap(one -> one.visit().runs().stream());
  }

  int users() {
    return (int) runs().mapToInt(NodeRun::user).distinct().count();
  }

  /** Whether the trouble is large enough to act on. */
  boolean matters(Trouble trouble) {
    if (trouble == Trouble.SLOW) {
      return !visits.isEmpty() && slowdown() >= LEAST_SLOWDOWN;
    }
    double failed = visits.stream().mapToDouble(one -> one.visit().value()).sum();
    double expected = visits.stream().mapToDouble(Beside::usual).sum();
    return failed - expected
            >= Math.max(0.02 * visits.size(), Math.min(expected, 0.2 * visits.size()))
        && failures().mapToInt(run -> (run.start() + run.seconds()) / 60).distinct().count()
            >= LEAST_FAILURES;
  }

  double slowdown() {
    return Math.exp(
        Quantiles.middleMean(visits, one -> one.visit().value() - one.usual(), Beside::weight));
  }

  /** How many of the runs took longer than is usual elsewhere. */
  long slower() {
    return visits.stream()
        .flatMap(
            one ->
                one.visit().runs().stream().filter(run -> Trouble.SLOW.valueOf(run) > one.usual()))
        .count();
  }

  Stream<NodeRun> failures() {
    return runs().filter(run -> run.result().isFailure());
  }

  double expectedFailures() {
    return visits.stream().mapToDouble(one -> one.usual() * one.visit().runs().size()).sum();
  }

  /** The part of {@code amount} of each run that the trouble cost, in hours. */
  double hoursLost(Trouble trouble, ToIntFunction<NodeRun> amount) {
    boolean slow = trouble == Trouble.SLOW;
    double share = 1 - (slow ? 1 / slowdown() : expectedFailures() / (double) failures().count());
    return Math.max(0, share)
        * (slow ? runs() : failures())
            .mapToDouble(run -> run.seconds() / 3600.0 * amount.applyAsInt(run))
            .sum();
  }

  /** Other nodes that were in nearly all of its visits, so that the runs cannot tell them apart. */
  Set<String> companions() {
    Map<String, Integer> counts = new HashMap<>();
    visits.forEach(
        one ->
            one.visit()
                .first()
                .placement()
                .nodes()
                .forEach(node -> counts.merge(node.node(), 1, Integer::sum)));
    counts.remove(part.node());
    counts.values().removeIf(count -> count < 0.8 * visits.size());
    return counts.keySet();
  }

  /** Those that were far more common here than elsewhere. */
  Stream<Sign> signs() {
    return Stream.of(Sign.values())
        .filter(
            sign ->
                shareOf(one -> one.visit().first().shows(sign))
                    >= 0.1 + 2 * shareOf(one -> one.other().shows(sign)));
  }

  private double shareOf(Predicate<Beside> test) {
    return (double) visits.stream().filter(test).count() / visits.size();
  }
}
