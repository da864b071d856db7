package jobstats.insight.notes;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.config.Setting;
import jobstats.insight.advice.Aspect;

/**
 * One note, and when to give it.
 *
 * @param groups the rule gives no note if an earlier one has taken the first of these, and else
 *     takes them all
 * @param advise what the lines for the script are on, which the job's history decides
 */
record Rule(
    String name,
    List<String> groups,
    Severity severity,
    Condition when,
    Template message,
    Optional<Aspect> advise,
    List<Template> paste,
    Optional<Template> link) {
  /** Reads a rule. What it leaves out comes from {@code base}, the rule that it changes. */
  static Rule of(String name, Setting own, Optional<Setting> base) {
    Function<String, Setting> key =
        word -> own.get(word).isWritten() ? own.get(word) : base.orElse(own).get(word);
    Setting when = key.apply("when");
    Setting paste = key.apply("paste");
    if (paste.isWritten() && !paste.isSet()) {
      throw paste.error(
          "is empty. Put quotes round a line that starts with #, or write [] for no line.");
    }
    return new Rule(
        name,
        key.apply("group").texts(),
        key.apply("severity").ifSet(Rule::severity).orElse(Severity.INFO),
        when.isWritten() ? Condition.of(when) : Condition.ALWAYS,
        new Template(key.apply("message")),
        // A site's own lines take the place of ours.
        (own.get("paste").isWritten() ? own.get("advise") : key.apply("advise"))
            .ifSet(Rule::aspect),
        paste.items().stream().map(Template::new).toList(),
        key.apply("link").ifSet(Template::new));
  }

  /** What its note needs advice on. */
  Stream<Aspect> aspects() {
    return Stream.concat(
        advise.stream(),
        Stream.concat(Stream.of(message), paste.stream()).flatMap(Template::aspects));
  }

  /** A line or link that needs an unknown value is left out, as it would not work. */
  Note note(Facts facts) {
    return new Note(
        name,
        severity,
        message.fill(facts, text -> text),
        paste.stream()
            .filter(line -> line.isKnown(facts))
            .map(line -> line.fill(facts, text -> text))
            .toList(),
        link.filter(address -> address.isKnown(facts))
            .map(
                address ->
                    address.fill(
                        facts,
                        text ->
                            URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20"))));
  }

  /**
   * All tasks share one script, so a site's lines are given only if the rule applies to them all.
   */
  Note noteOfArray(Facts neediest, long concerned, long tasks) {
    Note note = note(neediest);
    String id = neediest.text(Value.JOB_ID).orElseThrow();
    String which =
        concerned == 1 ? "Task " + id : concerned + " of " + tasks + " tasks, such as " + id;
    return new Note(
        name,
        severity,
        which + ": " + note.message(),
        concerned == tasks ? note.paste() : List.of(),
        note.link());
  }

  /** Grows with what the lines to paste ask of Slurm for this job. */
  double demand(Facts facts) {
    return paste.stream().mapToDouble(line -> line.demand(facts)).sum();
  }

  private static Aspect aspect(Setting setting) {
    return Aspect.valueOf(
        setting
            .choice(Stream.of(Aspect.values()).map(Aspect::key).toList())
            .toUpperCase(Locale.ROOT));
  }

  private static Severity severity(Setting setting) {
    return Severity.valueOf(
        setting.choice(List.of("critical", "warning", "info")).toUpperCase(Locale.ROOT));
  }
}
