package jobstats.insight.notes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.Aspect;
import jobstats.insight.advice.PastRun;
import jobstats.insight.script.Change;

/**
 * Gives notes their lines for the script, all from one piece of advice so that they fit together.
 */
final class AdvisedNotes {
  private AdvisedNotes() {}

  /** The notes of {@code rules}, the gravest first. The advice is for the job of {@code facts}. */
  static List<Note> of(
      List<Rule> rules, Facts facts, List<PastRun> siblings, Function<Rule, Note> plain) {
    List<Rule> sorted = rules.stream().sorted(Comparator.comparing(Rule::severity)).toList();
    Set<Aspect> aspects = rules.stream().flatMap(Rule::aspects).collect(Collectors.toSet());
    if (aspects.isEmpty()) {
      return sorted.stream().map(plain).toList();
    }
    Advice advice;
    try {
      advice = facts.advise(siblings, aspects);
    } catch (Failure e) {
      String excuse =
          "No line is given, as the script's other runs cannot be read: "
              + Failure.reason(e).replace('\n', ' ');
      return sorted.stream()
          .map(
              rule ->
                  rule.aspects().findAny().isEmpty()
                      ? plain.apply(rule)
                      : with(plain.apply(rule), excuse, List.of()))
          .toList();
    }
    Set<Change> given = new HashSet<>();
    List<Note> notes = new ArrayList<>();
    for (Rule rule : sorted) {
      Note note = plain.apply(rule);
      notes.add(rule.advise().map(aspect -> advised(note, advice, aspect, given)).orElse(note));
    }
    return notes;
  }

  /** Lines that an earlier note has {@code given} are not repeated. */
  private static Note advised(Note note, Advice advice, Aspect aspect, Set<Change> given) {
    List<Change> changes = advice.changes(aspect);
    if (!changes.isEmpty() && !given.addAll(changes)) {
      return with(note, advice.grounds(aspect) + " The lines above allow for this.", note.paste());
    }
    return with(
        note,
        advice.grounds(aspect) + " " + advice.instructions(changes),
        Stream.concat(
                changes.stream().flatMap(change -> change.line().stream()), note.paste().stream())
            .toList());
  }

  private static Note with(Note note, String more, List<String> lines) {
    return new Note(
        note.rule(),
        note.severity(),
        (note.message() + " " + more.strip()).strip(),
        lines,
        note.link());
  }
}
