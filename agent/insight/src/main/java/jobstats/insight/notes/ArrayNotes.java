package jobstats.insight.notes;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An array's notes: each rule's once, from the task that needs the most. */
public final class ArrayNotes {
  private record Concerned(Rule rule, Facts neediest, double demand, long tasks) {
    Concerned and(Concerned later) {
      Concerned more = later.demand > demand ? later : this;
      return new Concerned(rule, more.neediest, more.demand, tasks + later.tasks);
    }
  }

  private final Rules rules;
  private final Map<String, Concerned> byRule = new LinkedHashMap<>();
  private long tasks;

  public ArrayNotes(Rules rules) {
    this.rules = rules;
  }

  public void add(Facts task) {
    tasks++;
    for (Rule rule : rules.applying(task)) {
      byRule.merge(rule.name(), new Concerned(rule, task, rule.demand(task), 1), Concerned::and);
    }
  }

  /** The gravest first. */
  public List<Note> notes() {
    return byRule.values().stream()
        .map(some -> some.rule().noteOfArray(some.neediest(), some.tasks(), tasks))
        .sorted(Comparator.comparing(Note::severity))
        .toList();
  }
}
