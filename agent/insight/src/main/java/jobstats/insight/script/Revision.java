package jobstats.insight.script;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/** A script with some of its options changed, and every other character as it was. */
public final class Revision {
  private final BatchScript script;
  private final StringBuilder text = new StringBuilder();
  private final List<String> diff = new ArrayList<>();

  /** How far the script has been taken over, and how many lines that was. */
  private int read;

  private int linesRead;
  private int linesWritten;

  private record Edit(int from, int to, String text) {}

  public Revision(BatchScript script, List<Change> changes) {
    this.script = script;
    BatchScript.Header header = script.header();
    Map<Option, Change> byOption = new EnumMap<>(Option.class);
    changes.forEach(change -> byOption.put(change.option(), change));
    Set<Option> present = EnumSet.noneOf(Option.class);
    Queue<Edit> edits = new ArrayDeque<>();
    for (Directive directive : Directive.among(header.words())) {
      Optional<Change> change = directive.option().map(byOption::get);
      if (change.isPresent()) {
        present.add(change.get().option());
        edits.addAll(edits(directive, change.get()));
      }
    }
    while (!edits.isEmpty()) {
      keepUpTo(script.text().lastIndexOf('\n', edits.element().from()) + 1);
      reviseLine(edits);
    }
    keepUpTo(header.end());
    add(
        changes.stream()
            .filter(change -> !present.contains(change.option()))
            .flatMap(change -> change.line().stream())
            .toList());
    text.append(script.text(), read, script.text().length());
  }

  public String text() {
    return text.toString();
  }

  /** The hunks of a unified diff without context, line by line. */
  public List<String> diff() {
    return List.copyOf(diff);
  }

  private static List<Edit> edits(Directive directive, Change change) {
    Word last = directive.last();
    return change
        .value()
        .map(value -> List.of(new Edit(last.from(), last.to(), directive.lastWordWith(value))))
        .orElseGet(
            () ->
                Stream.of(directive.first(), last)
                    .distinct()
                    .map(word -> new Edit(word.from(), word.to(), ""))
                    .toList());
  }

  private void keepUpTo(int end) {
    text.append(script.text(), read, end);
    for (; read < end; read = script.nextLine(read)) {
      linesRead++;
      linesWritten++;
    }
  }

  /** A line that has lost all that it said goes too. */
  private void reviseLine(Queue<Edit> edits) {
    int end = script.lineEnd(read);
    StringBuilder revised = new StringBuilder();
    int at = read;
    while (!edits.isEmpty() && edits.element().from() < end) {
      Edit edit = edits.remove();
      revised.append(script.text(), at, edit.from()).append(edit.text());
      at = edit.to();
    }
    String now = revised.append(script.text(), at, end).toString();
    String old = script.text().substring(read, end);
    boolean gone = now.substring(script.markLength(read)).isBlank();
    read = script.nextLine(read);
    linesRead++;
    if (!gone) {
      text.append(now).append(script.text(), end, read);
      linesWritten++;
    }
    if (!now.equals(old)) {
      diff.add("@@ -" + linesRead + " +" + linesWritten + (gone ? ",0" : "") + " @@");
      diff.add("-" + old);
      if (!gone) {
        diff.add("+" + now);
      }
    }
  }

  private void add(List<String> lines) {
    if (lines.isEmpty()) {
      return;
    }
    String lineBreak = script.text().startsWith("\r\n", script.lineEnd(0)) ? "\r\n" : "\n";
    diff.add("@@ -" + linesRead + ",0 +" + (linesWritten + 1) + "," + lines.size() + " @@");
    text.append(text.isEmpty() || text.charAt(text.length() - 1) == '\n' ? "" : lineBreak);
    for (String line : lines) {
      text.append(line).append(lineBreak);
      diff.add("+" + line);
    }
  }
}
