package jobstats.insight.notes;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.PastRun;
import jobstats.insight.advice.Recipe;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Facts;
import jobstats.insight.diagnosis.Rule;
import jobstats.insight.script.Change;
import jobstats.insight.workload.Launcher;
import jobstats.insight.workload.Workload;

/** Words a diagnosis as notes. Their lines come from one piece of advice, so they fit together. */
public final class Notes {
  /**
   * A rule that applies to {@code count} of {@code total} tasks, with the task to quote. Outside an
   * array, the total is 0.
   */
  record Match(Rule rule, Diagnosis example, long count, long total) {
    boolean needsAdvice() {
      return rule.aspects().findAny().isPresent();
    }
  }

  private Notes() {}

  /** The gravest first. */
  public static List<Note> of(Diagnosis job, Adviser adviser) {
    List<Match> matches = job.rules().stream().map(rule -> new Match(rule, job, 1, 0)).toList();
    return Stream.concat(
            of(matches, List.of(), adviser).stream(), SlowRunNote.of(job, adviser.runs()).stream())
        .toList();
  }

  /** {@code siblings} are tasks of the job's array, of which less is stored than is known. */
  static List<Note> of(List<Match> matches, List<PastRun> siblings, Adviser adviser) {
    List<Match> sorted =
        matches.stream().sorted(Comparator.comparing(match -> match.rule().severity())).toList();
    Set<Aspect> aspects =
        sorted.stream().flatMap(match -> match.rule().aspects()).collect(Collectors.toSet());
    Optional<Advice> advice = Optional.empty();
    String excuse = "";
    try {
      advice =
          sorted.stream()
              .filter(match -> match.needsAdvice() && !match.example().isDoubted())
              .findFirst()
              .map(first -> adviser.advise(first.example(), siblings, aspects));
    } catch (Failure e) {
      excuse =
          "No line is given, as the script's other runs cannot be read: "
              + Failure.reason(e).replace('\n', ' ');
    }
    Set<Change> given = new HashSet<>();
    List<Note> notes = new ArrayList<>();
    for (Match match : sorted) {
      Facts facts = new Facts(match.example());
      advice.ifPresent(
          known -> facts.suggest(aspects, known.advised().bytes(), known.advised().seconds()));
      Note note = plain(match, facts);
      if (advice.isPresent() && match.rule().advise().isPresent()) {
        note = advised(note, advice.get(), match.rule().advise().get(), match.example(), given);
      } else if (advice.isEmpty() && match.needsAdvice()) {
        note = with(note, excuse, List.of());
      }
      notes.add(note);
    }
    return notes;
  }

  /** All tasks share one script, so a site's lines are given only if the rule applies to all. */
  private static Note plain(Match match, Facts facts) {
    Rule rule = match.rule();
    boolean byTool = Launcher.of(match.example().job().details()).isTool();
    String id = match.example().job().job().label();
    String tasks =
        match.count() == 1
            ? "Task " + id
            : match.count() + " of " + match.total() + " tasks, such as " + id;
    return new Note(
        rule.name(),
        rule.severity(),
        (match.total() == 0 ? "" : tasks + ": ") + rule.message().fill(facts, text -> text),
        rule.paste().stream()
            .filter(_ -> match.count() >= match.total())
            .flatMap(line -> line.fillIfKnown(facts, text -> text).stream())
            .filter(line -> !byTool || !line.startsWith("#SBATCH"))
            .toList(),
        rule.link().flatMap(link -> link.fillIfKnown(facts, Notes::percentEncoded)));
  }

  /** Lines that an earlier note has {@code given} are not repeated. */
  private static Note advised(
      Note plain, Advice advice, Aspect aspect, Diagnosis job, Set<Change> given) {
    Optional<Workload> workload = job.workload();
    String grounds =
        advice.grounds(aspect, workload.map(own -> own.kind().noun()).orElse("script"));
    int direction = advice.direction(aspect);
    // Where the runs say nothing, the rule's own word stands.
    Note note =
        direction == 0 && (grounds.isEmpty() || grounds.startsWith("No line"))
            ? plain
            : new Note(
                plain.rule(),
                plain.severity(),
                Urging.within(
                    advice.advised().cpus(), Urging.onlyTowards(direction, plain.message())),
                plain.paste(),
                plain.link());
    List<Change> changes = advice.changes(aspect);
    if (changes.isEmpty()) {
      return with(note, grounds, note.paste());
    }
    // A tool's lines are one block, which cannot be given in parts.
    Optional<Recipe> recipe = Recipe.of(advice, job.job().details(), workload);
    if (!given.addAll(recipe.isPresent() ? advice.changes() : changes)) {
      boolean unmoved = direction == 0 && aspect.isOfLayout();
      return with(
          note, unmoved ? grounds : grounds + " The lines above allow for this.", note.paste());
    }
    Stream<String> lines =
        recipe
            .map(own -> own.lines().stream())
            .orElseGet(() -> changes.stream().flatMap(change -> change.line().stream()));
    return with(
        note,
        grounds + " " + recipe.map(Recipe::where).orElseGet(() -> advice.instructions(changes)),
        Stream.concat(lines, note.paste().stream()).toList());
  }

  private static Note with(Note note, String more, List<String> lines) {
    return new Note(
        note.rule(),
        note.severity(),
        (note.message() + " " + more.strip()).strip(),
        lines,
        note.link());
  }

  private static String percentEncoded(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }
}
