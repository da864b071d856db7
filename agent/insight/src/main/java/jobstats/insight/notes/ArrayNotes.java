package jobstats.insight.notes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.PastRun;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Facts;
import jobstats.insight.diagnosis.Rule;

/** An array's notes: each rule's once, from the task that needs the most. */
public final class ArrayNotes {
  private record Tasks(Rule rule, Diagnosis neediest, double demand, long count) {
    Tasks plus(Tasks later) {
      Tasks more = later.demand > demand ? later : this;
      return new Tasks(rule, more.neediest, more.demand, count + later.count);
    }
  }

  private final Adviser adviser;
  private final Map<String, Tasks> byRule = new LinkedHashMap<>();
  private final List<PastRun> unstored = new ArrayList<>();
  private long total;

  public ArrayNotes(Adviser adviser) {
    this.adviser = adviser;
  }

  public void add(Diagnosis task) {
    total++;
    if (!(task.job().lookup() instanceof SummaryLookup.Found found && found.stored().isPresent())) {
      unstored.add(PastRun.of(task));
    }
    Facts facts = new Facts(task);
    for (Rule rule : task.rules()) {
      byRule.merge(rule.name(), new Tasks(rule, task, rule.demand(facts), 1), Tasks::plus);
    }
  }

  /** The gravest first. Every task is a run of the one script, so the advice holds for all. */
  public List<Note> notes() {
    return Notes.of(
        byRule.values().stream()
            .map(tasks -> new Notes.Match(tasks.rule(), tasks.neediest(), tasks.count(), total))
            .toList(),
        unstored,
        adviser);
  }
}
