package jobstats.insight.nodes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Which nodes are alike. Slurm's description of the hardware always parts them. A feature, the stem
 * of a name or a range of numbers does so only if its nodes differ in speed as a group, since most
 * of these stand for racks, and each split leaves fewer runs to compare.
 */
final class NodeKinds {
  /** Fewer slow nodes than this are more likely broken than of another make. */
  private static final int LEAST_LABELLED = 4;

  private static final int LEAST_IN_RANGE = 8;
  private static final double LEAST_GAP = Math.log(1.05);

  /** In standard errors. It is high, as every range of nodes is tried. */
  private static final double LEAST_CERTAINTY = 5;

  /** Nodes that differ from the rest; {@code gap} is the logarithm of the ratio of run times. */
  record Group(Set<String> nodes, String label, double gap, double certainty) {}

  private final Map<String, NodeDescription> described;
  private final List<Group> groups = new ArrayList<>();
  private final Map<String, String> kinds = new HashMap<>();

  NodeKinds(Map<String, NodeDescription> described) {
    this.described = described;
  }

  List<Group> groups() {
    return groups;
  }

  boolean isDescribed(String node) {
    return described.containsKey(node);
  }

  /** Equal for runs on like nodes. */
  String of(List<NodePart> nodes) {
    return nodes.size() == 1
        ? of(nodes.getFirst().node())
        : nodes.stream()
            .map(one -> of(one.node()))
            .distinct()
            .sorted()
            .collect(Collectors.joining("|"));
  }

  /**
   * Sets the clearest group apart, and says whether there was one.
   *
   * @param excess by node, the logarithm of its run times over those of its kind
   */
  boolean split(Map<String, Double> excess) {
    Map<String, List<String>> byKind =
        excess.keySet().stream()
            .sorted(
                Comparator.comparing(NodeKinds::stem)
                    .thenComparingInt(String::length)
                    .thenComparing(Comparator.naturalOrder()))
            .collect(Collectors.groupingBy(this::of, TreeMap::new, Collectors.toList()));
    Optional<Group> clearest =
        byKind.values().stream()
            .flatMap(nodes -> clearest(nodes, excess).stream())
            .max(Comparator.comparingDouble(Group::certainty));
    clearest.ifPresent(groups::add);
    kinds.clear();
    return clearest.isPresent();
  }

  private String of(String node) {
    return kinds.computeIfAbsent(
        node,
        _ ->
            Optional.ofNullable(described.get(node)).map(NodeDescription::hardware).orElse("")
                + groups.stream().map(group -> group.nodes().contains(node)).toList());
  }

  /** A label is preferred to a range, whose ends are only estimated. */
  private Optional<Group> clearest(List<String> nodes, Map<String, Double> excess) {
    Map<String, Set<String>> labelled = new TreeMap<>();
    for (String node : nodes) {
      Stream.concat(
              Stream.of("named " + stem(node) + "*"),
              Stream.ofNullable(described.get(node))
                  .flatMap(known -> known.features().stream())
                  .map(feature -> "with the feature " + feature))
          .forEach(label -> labelled.computeIfAbsent(label, _ -> new HashSet<>()).add(node));
    }
    Optional<Group> byLabel =
        labelled.entrySet().stream()
            .flatMap(one -> group(one.getValue(), one.getKey(), nodes, excess).stream())
            .max(Comparator.comparingDouble(Group::certainty).thenComparingDouble(Group::gap));
    return byLabel.or(() -> group(oddestRange(nodes, excess), "", nodes, excess));
  }

  private static Optional<Group> group(
      Set<String> members, String label, List<String> nodes, Map<String, Double> excess) {
    if (Math.min(members.size(), nodes.size() - members.size()) < LEAST_LABELLED) {
      return Optional.empty();
    }
    double[] inside = values(nodes.stream().filter(members::contains), excess);
    double[] outside = values(nodes.stream().filter(node -> !members.contains(node)), excess);
    double own = Quantiles.median(inside, inside.length);
    double rest = Quantiles.median(outside, outside.length);
    double deviation =
        Quantiles.deviation(
            DoubleStream.concat(
                Arrays.stream(inside).map(one -> one - own),
                Arrays.stream(outside).map(one -> one - rest)));
    // Three quarters of each side must differ, so that two bad nodes of four make no group.
    double sign = Math.signum(own - rest);
    double middle = (own + rest) / 2;
    boolean most =
        4 * Arrays.stream(inside).filter(one -> sign * (one - middle) > 0).count()
                >= 3L * inside.length
            && 4 * Arrays.stream(outside).filter(one -> sign * (one - middle) < 0).count()
                >= 3L * outside.length;
    double error =
        Math.max(1e-3, deviation) * Math.sqrt(1.0 / inside.length + 1.0 / outside.length);
    Group group = new Group(members, label, own - rest, Math.abs(own - rest) / error);
    return Optional.of(group)
        .filter(
            _ ->
                most && Math.abs(group.gap()) >= LEAST_GAP && group.certainty() >= LEAST_CERTAINTY);
  }

  /** The consecutive nodes whose mean lies furthest above the others'. */
  private static Set<String> oddestRange(List<String> nodes, Map<String, Double> excess) {
    int count = nodes.size();
    double[] values = values(nodes.stream(), excess);
    double mean = Arrays.stream(values).average().orElse(0);
    double best = 0;
    List<String> range = List.of();
    for (int first = 0; first < count; first++) {
      double sum = 0;
      for (int length = 1; first + length <= count && length <= count - LEAST_IN_RANGE; length++) {
        sum += values[first + length - 1] - mean;
        double score = sum / Math.sqrt((double) length * (count - length));
        if (length >= LEAST_IN_RANGE && score > best) {
          best = score;
          range = nodes.subList(first, first + length);
        }
      }
    }
    return Set.copyOf(range);
  }

  private static double[] values(Stream<String> nodes, Map<String, Double> excess) {
    return nodes.mapToDouble(node -> excess.getOrDefault(node, 0.0)).toArray();
  }

  /** The name without its last number. */
  private static String stem(String node) {
    int end = node.length();
    while (end > 0 && Character.isDigit(node.charAt(end - 1))) {
      end--;
    }
    return node.substring(0, end);
  }
}
