package jobstats.node.collect;

import java.util.List;

/** The labels of a series. */
public record Labels(List<String> names, List<String> values) {
  public static final Labels NONE = new Labels(List.of(), List.of());

  public Labels with(String name, String value) {
    return new Labels(appended(names, name), appended(values, value));
  }

  private static List<String> appended(List<String> list, String last) {
    String[] all = list.toArray(new String[list.size() + 1]);
    all[list.size()] = last;
    return List.of(all);
  }
}
