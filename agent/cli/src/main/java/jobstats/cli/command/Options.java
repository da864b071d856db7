package jobstats.cli.command;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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

  public Optional<Path> path(String name) {
    return value(name).map(Path::of);
  }

  /** The words that are no options. */
  public List<String> words() {
    List<PositionalParamSpec> positionals = parsed.commandSpec().positionalParameters();
    List<String> words = positionals.isEmpty() ? List.of() : positionals.getFirst().stringValues();
    if (!words.isEmpty() && words.size() > positionals.getFirst().arity().max()) {
      throw new WrongUse(
          "too many arguments, from "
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
