package jobstats.node.collect;

import java.util.List;
import java.util.stream.Stream;

/** The labels of a series. */
public record Labels(List<String> names, List<String> values) {
  public static final Labels NONE = new Labels(List.of(), List.of());

  public Labels with(String name, String value) {
    return new Labels(
        Stream.concat(names.stream(), Stream.of(name)).toList(),
        Stream.concat(values.stream(), Stream.of(value)).toList());
  }
}
