package jobstats.core.config;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Changes one value of a YAML text where the parser finds it, and leaves every other character.
 * Values are one line of YAML. An edit that would break the text or change more is a {@link
 * Failure}.
 */
public record YamlEditor(String text) {
  /** Sets a key such as {@code prometheus.url}. */
  public YamlEditor set(String key, String value) {
    return checked(set(root(), List.of(key.split("\\.", -1)), value, true), key, value, false);
  }

  /** Whether the two differ only in comments and layout. */
  public boolean saysTheSameAs(YamlEditor other) {
    return new YamlOutline(root())
        .under(List.of())
        .equals(new YamlOutline(other.root()).under(List.of()));
  }

  /** Puts an item first in the list under a top-level key. */
  public YamlEditor prepend(String key, String item) {
    Optional<Node> value = root().flatMap(root -> entry(root, key)).map(NodeTuple::getValueNode);
    if (value.isEmpty()
        || !(value.get() instanceof SequenceNode list)
        || list.getValue().isEmpty()) {
      return set(key, "[" + item + "]");
    }
    int start = at(list.getStartMark());
    YamlEditor edited =
        isBlock(list)
            ? splice(start, start, "- " + item + "\n" + indent(list))
            : splice(start + 1, start + 1, item + ", ");
    return checked(edited, key, "[" + item + "]", true);
  }

  /** Anchors, tags, folded texts and a document's end mark all move the place for an edit. */
  private YamlEditor checked(YamlEditor edited, String key, String value, boolean keepsItems) {
    List<String> path = Stream.of(key.split("\\.", -1)).map(Setting::plain).toList();
    YamlOutline before = new YamlOutline(root());
    List<YamlOutline.Entry> wanted =
        Stream.concat(
                new YamlOutline(new YamlEditor(value).root()).under(List.of()).stream(),
                before.under(path).stream().skip(1).filter(_ -> keepsItems))
            .toList();
    try {
      YamlOutline after = new YamlOutline(edited.root());
      if (after.under(path).equals(wanted) && after.beside(path).equals(before.beside(path))) {
        return edited;
      }
    } catch (Failure _) {
      // It is refused below.
    }
    throw new Failure(
        "the file's YAML is laid out in a way that cannot be edited safely. Add this by hand: "
            + key
            + ": "
            + value);
  }

  private YamlEditor set(Optional<Node> section, List<String> path, String value, boolean top) {
    Optional<NodeTuple> entry = section.flatMap(node -> entry(node, path.getFirst()));
    List<String> rest = path.subList(1, path.size());
    if (entry.isPresent()) {
      Node old = entry.get().getValueNode();
      return !rest.isEmpty() && old instanceof MappingNode
          ? set(Optional.of(old), rest, value, false)
          : splice(
              at(entry.get().getKeyNode().getEndMark()),
              at(endOf(old)),
              ": " + inline(rest, value));
    }
    String line = path.getFirst() + ": " + inline(rest, value);
    if (section.isPresent()
        && section.get() instanceof MappingNode mapping
        && (!top || !isBlock(mapping))) {
      int start = at(mapping.getStartMark());
      return isBlock(mapping)
          ? splice(start, start, line + "\n" + indent(mapping))
          : splice(start + 1, start + 1, line + (mapping.getValue().isEmpty() ? "" : ", "));
    }
    String indent =
        section.filter(MappingNode.class::isInstance).map(YamlEditor::indent).orElse("");
    String lines =
        rest.isEmpty()
            ? line
            : path.getFirst()
                + ":\n  "
                + indent
                + rest.getFirst()
                + ": "
                + inline(rest.subList(1, rest.size()), value);
    return new YamlEditor(
        text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + indent + lines + "\n");
  }

  private Optional<Node> root() {
    LoaderOptions options = new LoaderOptions();
    try {
      return Optional.ofNullable(
          new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
              .getSingleNode());
    } catch (YAMLException | IllegalArgumentException e) {
      throw Failure.of("the file is not valid YAML", e);
    }
  }

  private static Optional<NodeTuple> entry(Node section, String key) {
    return section instanceof MappingNode mapping
        ? mapping.getValue().stream()
            .filter(
                tuple ->
                    tuple.getKeyNode() instanceof ScalarNode name
                        && Setting.plain(name.getValue()).equals(Setting.plain(key)))
            .findFirst()
        : Optional.empty();
  }

  /** A block's own end lies after the comments that follow it. */
  private static Mark endOf(Node node) {
    return switch (node) {
      case Node holdsItself when holdsItself.isTwoStepsConstruction() -> node.getEndMark();
      case MappingNode mapping when isBlock(mapping) ->
          endOf(mapping.getValue().getLast().getValueNode());
      case SequenceNode list when isBlock(list) -> endOf(list.getValue().getLast());
      default -> node.getEndMark();
    };
  }

  private static boolean isBlock(CollectionNode<?> node) {
    return node.getFlowStyle() != DumperOptions.FlowStyle.FLOW;
  }

  private static String inline(List<String> path, String value) {
    return path.isEmpty()
        ? value
        : "{" + path.getFirst() + ": " + inline(path.subList(1, path.size()), value) + "}";
  }

  private static String indent(Node node) {
    return " ".repeat(node.getStartMark().getColumn());
  }

  private int at(Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  private YamlEditor splice(int from, int to, String insert) {
    return new YamlEditor(text.substring(0, from) + insert + text.substring(to));
  }
}
