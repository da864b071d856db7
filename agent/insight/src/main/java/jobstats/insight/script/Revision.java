package jobstats.insight.script;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A script with some of its options changed, and every other character as it was. */
public final class Revision {
  private final StringBuilder text = new StringBuilder();
  private final List<String> diff = new ArrayList<>();
  private int written;

  public Revision(BatchScript script, List<Change> changes) {
    List<String> head = script.head();
    Map<Option, Change> byOption = new EnumMap<>(Option.class);
    changes.forEach(change -> byOption.put(change.option(), change));
    Set<Option> present = Request.of(script).values().keySet();
    List<String> added =
        changes.stream()
            .filter(change -> !present.contains(change.option()))
            .flatMap(change -> change.line().stream())
            .toList();
    int last = !head.isEmpty() && head.getFirst().contains("#!") ? 0 : -1;
    for (int i = 0; i < head.size(); i++) {
      last = head.get(i).startsWith(Directive.MARK) ? i : last;
    }
    String lineBreak = !head.isEmpty() && head.getFirst().endsWith("\r\n") ? "\r\n" : "\n";
    if (last < 0) {
      add(0, added, lineBreak);
    }
    for (int i = 0; i < head.size(); i++) {
      replace(i + 1, head.get(i), revised(head.get(i), byOption));
      if (i == last) {
        add(i + 1, added, lineBreak);
      }
    }
    text.append(
        script.text(), head.stream().mapToInt(String::length).sum(), script.text().length());
  }

  public String text() {
    return text.toString();
  }

  /** The hunks of a unified diff without context, line by line. */
  public List<String> diff() {
    return List.copyOf(diff);
  }

  private void replace(int number, String old, String now) {
    text.append(now);
    written += now.isEmpty() ? 0 : 1;
    if (!now.equals(old)) {
      diff.add("@@ -" + number + " +" + written + (now.isEmpty() ? ",0" : "") + " @@");
      diff.add("-" + old.replaceFirst("\\R$", ""));
      now.lines().forEach(line -> diff.add("+" + line));
    }
  }

  private void add(int after, List<String> lines, String lineBreak) {
    if (lines.isEmpty()) {
      return;
    }
    diff.add("@@ -" + after + ",0 +" + (written + 1) + "," + lines.size() + " @@");
    text.append(text.isEmpty() || text.charAt(text.length() - 1) == '\n' ? "" : lineBreak);
    for (String line : lines) {
      text.append(line).append(lineBreak);
      diff.add("+" + line);
    }
    written += lines.size();
  }

  /** A line that has lost all that it said goes too. */
  private static String revised(String line, Map<Option, Change> changes) {
    StringBuilder now = new StringBuilder(line);
    for (Directive directive : Directive.on(line).reversed()) {
      directive
          .option()
          .map(changes::get)
          .ifPresent(
              change ->
                  now.replace(
                      change.value().isPresent() ? directive.valueFrom() : directive.from(),
                      directive.to(),
                      change.value().orElse("")));
    }
    return now.length() < line.length() && now.toString().strip().equals(Directive.MARK)
        ? ""
        : now.toString();
  }
}
