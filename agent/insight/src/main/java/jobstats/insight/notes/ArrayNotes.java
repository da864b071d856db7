package jobstats.insight.notes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jobstats.insight.advice.PastRun;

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
  private final List<PastRun> unstored = new ArrayList<>();
  private long tasks;

  public ArrayNotes(Rules rules) {
    this.rules = rules;
  }

  public void add(Facts task) {
    tasks++;
    task.unstoredRun().ifPresent(unstored::add);
    for (Rule rule : rules.applying(task)) {
      byRule.merge(rule.name(), new Concerned(rule, task, rule.demand(task), 1), Concerned::and);
    }
  }

  /** The gravest first. Every task is a run of the one script, so the advice holds for all. */
  public List<Note> notes() {
    return byRule.values().stream()
        .min(
            Comparator.comparing((Concerned some) -> some.rule().aspects().findAny().isEmpty())
                .thenComparing(some -> some.rule().severity()))
        .map(
            first ->
                AdvisedNotes.of(
                    byRule.values().stream().map(Concerned::rule).toList(),
                    first.neediest(),
                    unstored,
                    this::note))
        .orElse(List.of());
  }

  private Note note(Rule rule) {
    Concerned some = Objects.requireNonNull(byRule.get(rule.name()));
    return rule.noteOfArray(some.neediest(), some.tasks(), tasks);
  }
}
