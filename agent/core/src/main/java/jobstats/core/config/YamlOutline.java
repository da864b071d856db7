package jobstats.core.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** What a YAML document says, without its layout, so that an edit can be checked. */
final class YamlOutline {
  /** A value, an alias, or the start of a section or a list. */
  record Entry(List<String> path, String text) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  YamlOutline(Optional<Node> root) {
    root.ifPresent(node -> add(List.of(), node));
  }

  /** The value of a key and all below it, with paths that start there. */
  List<Entry> under(List<String> key) {
    return entries.stream()
        .filter(entry -> startsWith(entry.path(), key))
        .map(entry -> new Entry(entry.path().stream().skip(key.size()).toList(), entry.text()))
        .toList();
  }

  /** All that is neither under a key nor a section on the way to it. */
  List<Entry> beside(List<String> key) {
    return entries.stream()
        .filter(entry -> !startsWith(entry.path(), key) && !startsWith(key, entry.path()))
        .toList();
  }

  private void add(List<String> path, Node node) {
    if (!seen.add(node)) {
      entries.add(new Entry(path, "*" + node.getAnchor()));
      return;
    }
    entries.add(new Entry(path, spelling(node)));
    if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> add(then(path, "-"), item));
    } else if (node instanceof MappingNode section) {
      for (NodeTuple tuple : section.getValue()) {
        String key = tuple.getKeyNode() instanceof ScalarNode name ? name.getValue() : "?";
        add(then(path, Setting.plain(key)), tuple.getValueNode());
      }
    }
  }

  private static String spelling(Node node) {
    return node instanceof ScalarNode scalar ? "=" + scalar.getValue() : node.getNodeId().name();
  }

  private static List<String> then(List<String> path, String key) {
    return Stream.concat(path.stream(), Stream.of(key)).toList();
  }

  private static boolean startsWith(List<String> path, List<String> start) {
    return path.size() >= start.size() && path.subList(0, start.size()).equals(start);
  }
}
