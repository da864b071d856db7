package jobstats.cli.manual;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion for zsh, as the file {@code _jobstats} of a directory in its fpath. */
final class ZshCompletion {
  private ZshCompletion() {}

  static String of(CommandSpec main) {
    StringBuilder text =
        new StringBuilder(
            "#compdef jobstats\n# Made by \"jobstats manual zsh\".\nlocal -a commands=(\n");
    List<CommandTopic> topics = CommandTopic.under(main);
    topics.forEach(
        topic ->
            text.append("  ")
                .append(quoted(topic.name() + ":" + topic.firstSentence()))
                .append('\n'));
    text.append(")\ncase $(( CURRENT > 2 )):$words[2] in\n");
    for (CommandTopic topic : topics) {
      String words =
          topic.wordChoices().isEmpty()
              ? "_files"
              : "(" + String.join(" ", topic.wordChoices()) + ")";
      text.append(
          "  1:"
              + topic.name()
              + ")\n    shift words\n    (( CURRENT-- ))\n"
              + arguments(topic.spec(), "*:argument:" + words));
    }
    return text + "  *)\n" + arguments(main, "*:command:{_describe command commands}") + "esac\n";
  }

  private static String arguments(CommandSpec spec, String words) {
    return Stream.concat(
            spec.options().stream()
                .flatMap(option -> Arrays.stream(option.names()).map(name -> option(name, option))),
            Stream.of(words))
        .map(ZshCompletion::quoted)
        .collect(Collectors.joining(" \\\n      ", "    _arguments -s \\\n      ", " ;;\n"));
  }

  private static String option(String name, OptionSpec option) {
    String help = "[" + CommandTopic.help(option).replaceAll("[\\[\\]:\\\\]", "\\\\$0") + "]";
    if (!CommandTopic.takesValue(option)) {
      return name + help;
    }
    List<String> choices = CommandTopic.choices(option.paramLabel());
    String values =
        !choices.isEmpty()
            ? "(" + String.join(" ", choices) + ")"
            : option.paramLabel().matches("FILE|DIR") ? "_files" : " ";
    return name + (name.startsWith("--") ? "=" : "+") + help + ":value:" + values;
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
