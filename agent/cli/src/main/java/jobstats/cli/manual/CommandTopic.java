package jobstats.cli.manual;

import java.util.Arrays;
import java.util.List;
import jobstats.cli.command.CommandHelp;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What one command says of itself. */
record CommandTopic(String name, CommandSpec spec) {
  static List<CommandTopic> under(CommandSpec main) {
    return main.subcommands().entrySet().stream()
        .map(entry -> new CommandTopic(entry.getKey(), entry.getValue().getCommandSpec()))
        .toList();
  }

  List<String> paragraphs() {
    return plain(spec.usageMessage().description());
  }

  String firstSentence() {
    return CommandHelp.firstSentence(spec).replace("%%", "%");
  }

  List<String> examples() {
    return plain(spec.usageMessage().footer()).stream().map(String::strip).toList();
  }

  static String help(OptionSpec option) {
    return String.join(" ", option.description());
  }

  static boolean takesValue(OptionSpec option) {
    return option.arity().min() > 0;
  }

  /** The words of a label such as {@code table|csv|json}; none for a label such as NAME. */
  static List<String> choices(String label) {
    return label.matches("[a-z-]+(\\|[a-z-]+)+") ? List.of(label.split("\\|", -1)) : List.of();
  }

  /** The choices for the words that are no options. */
  List<String> wordChoices() {
    return spec.positionalParameters().stream()
        .flatMap(words -> choices(words.paramLabel()).stream())
        .toList();
  }

  private static List<String> plain(String[] formats) {
    return Arrays.stream(formats).map(format -> format.replace("%%", "%")).toList();
  }
}
