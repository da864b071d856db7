package jobstats.cli.manual;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion for bash. It never calls Slurm, so that a key press cannot hang. */
final class BashCompletion {
  private static final String START =
      """
      # shellcheck shell=bash
      # Made by "jobstats manual bash".
      _jobstats() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}
        local command='' options='' words='' word
        # bash splits --format=csv into three words.
        if [[ $current == = ]]; then
          current=''
        elif [[ $previous == = ]]; then
          previous=${COMP_WORDS[COMP_CWORD-2]}
        fi
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
          case $word in
      """;
  private static final String END =
      """
        esac
        [[ $current == -* ]] && words=$options
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
      }
      complete -o default -F _jobstats jobstats
      """;

  private BashCompletion() {}

  static String of(CommandSpec main) {
    List<CommandTopic> topics = CommandTopic.under(main);
    List<String> names = topics.stream().map(CommandTopic::name).toList();
    return START
        + "      "
        + String.join("|", names)
        + ") command=$word; break ;;\n    esac\n  done\n  case $command in\n"
        + topics.stream()
            .map(topic -> branch(topic.name(), topic.spec(), topic.wordChoices()))
            .collect(Collectors.joining())
        + branch("*", main, names)
        + END;
  }

  private static String branch(String pattern, CommandSpec spec, List<String> words) {
    StringBuilder text = new StringBuilder("    " + pattern + ")\n");
    text.append("      options='")
        .append(
            spec.options().stream()
                .flatMap(option -> Arrays.stream(option.names()))
                .collect(Collectors.joining(" ")))
        .append("'\n");
    text.append("      case $previous in\n");
    for (OptionSpec option : spec.options()) {
      if (CommandTopic.takesValue(option)) {
        text.append(
            "        %s) words='%s' ;;\n"
                .formatted(
                    String.join("|", option.names()),
                    String.join(" ", CommandTopic.choices(option.paramLabel()))));
      }
    }
    return text + "        *) words='" + String.join(" ", words) + "' ;;\n      esac ;;\n";
  }
}
