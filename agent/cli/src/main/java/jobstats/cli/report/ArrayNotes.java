package jobstats.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jobstats.insight.notes.Note;

/**
 * An array's notes: each rule's once, in the words of one task, with how many tasks it applies to.
 */
final class ArrayNotes {

  private ArrayNotes() {}

  static List<Note> of(List<Subject> tasks, Function<Subject, List<Note>> advise) {
    Map<String, List<Advised>> byRule = new LinkedHashMap<>();
    for (Subject task : tasks) {
      advise
          .apply(task)
          .forEach(
              note ->
                  byRule
                      .computeIfAbsent(note.rule(), _ -> new ArrayList<>())
                      .add(new Advised(task, note)));
    }
    return byRule.values().stream()
        .map(advised -> note(advised, tasks.size()))
        .sorted(Comparator.comparing(Note::severity))
        .toList();
  }

  private record Advised(Subject task, Note note) {}

  /** All tasks share one script, so a line to paste is given only if it suits them all. */
  private static Note note(List<Advised> advised, int tasks) {
    Advised example = advised.getFirst();
    Note note = example.note();
    boolean unanimous =
        advised.size() == tasks
            && advised.stream().allMatch(other -> other.note().paste().equals(note.paste()));
    String label = example.task().job().label();
    String which =
        advised.size() == 1
            ? "Task " + label
            : advised.size() + " of " + tasks + " tasks, such as " + label;
    return new Note(
        note.rule(),
        note.severity(),
        which + ": " + note.message(),
        unanimous ? note.paste() : List.of(),
        note.link());
  }
}
