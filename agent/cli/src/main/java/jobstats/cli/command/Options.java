package jobstats.cli.command;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import jobstats.core.config.Durations;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** What was typed, by each option's long name. */
public record Options(ParseResult parsed) {
  public boolean has(String name) {
    return parsed.hasMatchedOption(name);
  }

  public Optional<String> value(String name) {
    return has(name)
        ? Optional.of(parsed.matchedOption(name).stringValues().getLast())
        : Optional.empty();
  }

  /** Of an option that may be given several times. */
  public List<String> values(String name) {
    return has(name) ? parsed.matchedOption(name).stringValues() : List.of();
  }

  public Optional<Path> path(String name) {
    return value(name).map(Path::of);
  }

  /** The option's value among {@code choices}, in any letter case. */
  public Optional<String> choice(String name, String... choices) {
    Optional<String> value = value(name).map(text -> text.toLowerCase(Locale.ROOT));
    if (value.isPresent() && !List.of(choices).contains(value.get())) {
      throw new WrongUse(
          "%s cannot be %s. Choose one of: %s."
              .formatted(name, Printable.quoted(value.get()), String.join(", ", choices)));
    }
    return value;
  }

  /** A whole number above 0. */
  public OptionalInt count(String name) {
    Optional<String> text = value(name);
    if (text.isPresent() && !text.get().matches("[1-9]\\d{0,8}")) {
      throw new WrongUse(
          name + " must be a whole number above 0, not " + Printable.quoted(text.get()));
    }
    return text.stream().mapToInt(Integer::parseInt).findAny();
  }

  /** A length of time from a minute to {@code most}, which an error calls {@code expected}. */
  public Optional<Duration> duration(String name, Duration most, String expected) {
    Optional<Duration> time = value(name).flatMap(Durations::parse);
    if (has(name) && time.filter(t -> t.toMinutes() >= 1 && t.compareTo(most) <= 0).isEmpty()) {
      throw new WrongUse(
          name + " must be " + expected + ", not " + Printable.quoted(value(name).orElse("")));
    }
    return time;
  }

  /** The words that are no options. */
  public List<String> words() {
    List<PositionalParamSpec> positionals = parsed.commandSpec().positionalParameters();
    List<String> words = positionals.isEmpty() ? List.of() : positionals.getFirst().stringValues();
    if (!words.isEmpty() && words.size() > positionals.getFirst().arity().max()) {
      throw new WrongUse(
          "too many arguments, starting at "
              + Printable.quoted(words.get(positionals.getFirst().arity().max())));
    }
    return words;
  }

  /** The words as job ids, which commas may also separate. */
  public List<JobId> jobIds() {
    return WrongUse.unless(
        () ->
            words().stream()
                .flatMap(word -> Arrays.stream(word.split(",", -1)))
                .map(JobId::new)
                .toList());
  }
}
