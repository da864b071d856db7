package jobstats.insight.diagnosis;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.config.Setting;

/**
 * One note, and when to give it.
 *
 * @param groups the rule gives no note if an earlier one has taken the first of these, and else
 *     takes them all
 * @param waste the cause of waste that it names
 * @param advise what its lines for the script are about. The script's history decides their values
 */
public record Rule(
    String name,
    List<String> groups,
    Severity severity,
    Condition when,
    Waste waste,
    Template message,
    Optional<Aspect> advise,
    List<Template> paste,
    Optional<Template> link) {
  /** Reads a rule. What it leaves out comes from {@code base}, the rule that it changes. */
  static Rule of(String name, Setting own, Setting base) {
    Function<String, Setting> key = word -> (own.get(word).isWritten() ? own : base).get(word);
    Setting when = key.apply("when");
    Setting paste = key.apply("paste");
    if (paste.isWritten() && !paste.isSet()) {
      throw paste.error(
          "is empty. Put quotes round a line that starts with #, or write [] for no line.");
    }
    return new Rule(
        name,
        key.apply("group").texts(),
        key.apply("severity").ifSet(word -> choice(word, Severity.values())).orElse(Severity.INFO),
        when.isWritten() ? Condition.of(when) : _ -> true,
        key.apply("waste").ifSet(word -> choice(word, Waste.values())).orElse(Waste.NONE),
        new Template(key.apply("message")),
        // A site's own lines take the place of ours.
        (own.get("paste").isWritten() ? own.get("advise") : key.apply("advise"))
            .ifSet(word -> choice(word, Aspect.values())),
        paste.items().stream().map(Template::new).toList(),
        key.apply("link").ifSet(Template::new));
  }

  /** What its note needs advice on. */
  public Stream<Aspect> aspects() {
    return Stream.concat(
        advise.stream(),
        Stream.concat(Stream.of(message), paste.stream()).flatMap(Template::aspects));
  }

  /** Grows with what the lines to paste ask of Slurm for this job. */
  public double demand(Facts facts) {
    return paste.stream().mapToDouble(line -> line.demand(facts)).sum();
  }

  /** Whether it is about how the job used its cores. */
  public boolean isOfCores() {
    return groups.contains("cpu");
  }

  /** Whether it blames a standstill, and so takes the place of the note on a lack of time. */
  boolean namesHang() {
    return waste == Waste.STANDSTILL && groups.contains("time");
  }

  private static <E extends Enum<E>> E choice(Setting setting, E[] choices) {
    List<String> words =
        Stream.of(choices).map(one -> one.name().toLowerCase(Locale.ROOT)).toList();
    return choices[words.indexOf(setting.choice(words))];
  }
}
