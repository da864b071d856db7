package jobstats.cli.command;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Describes a command to picocli, without the reflection that a native image lacks. */
public record CommandHelp(CommandSpec spec) {
  public CommandHelp summary(String... paragraphs) {
    spec.usageMessage().description(plain(paragraphs));
    return this;
  }

  public CommandHelp flag(String help, String... names) {
    spec.addOption(OptionSpec.builder(names).type(boolean.class).description(plain(help)).build());
    return this;
  }

  public CommandHelp option(String label, String help, String... names) {
    spec.addOption(
        OptionSpec.builder(names)
            .type(String.class)
            .paramLabel(label)
            .description(plain(help))
            .build());
    return this;
  }

  public CommandHelp cluster() {
    return option("NAME", "The cluster, if it is not the local one.", "-c", "--cluster");
  }

  /**
   * The words that are no options; {@code arity} is as in {@code 1}, {@code 0..1} or {@code 1..*}.
   */
  public CommandHelp words(String label, String arity, String help) {
    PositionalParamSpec words =
        PositionalParamSpec.builder()
            .index("0..*")
            .arity(arity)
            .required(!arity.startsWith("0"))
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel(label)
            .hideParamSyntax(true)
            .description(plain(help))
            .build();
    spec.addPositional(words);
    spec.usageMessage().customSynopsis(plain(spec.name() + " [OPTIONS] " + syntax(words)));
    return this;
  }

  /** As in {@code [JOBID...]}. picocli would let any list repeat, whatever its arity. */
  public static String syntax(PositionalParamSpec words) {
    String label = words.paramLabel();
    String all =
        words.arity().max() == Integer.MAX_VALUE
            ? label + "..."
            : words.arity().max() == 2 && !label.contains(" ") ? label + " [" + label + "]" : label;
    return words.arity().min() == 0 ? "[" + all + "]" : all;
  }

  public CommandHelp examples(String... lines) {
    spec.usageMessage()
        .footerHeading("%nExamples:%n")
        .footer(plain(Arrays.stream(lines).map(line -> "  " + line).toArray(String[]::new)));
    // picocli would wrap a long example, which could then not be pasted.
    spec.usageMessage()
        .sectionMap()
        .put(
            UsageMessageSpec.SECTION_KEY_FOOTER,
            _ ->
                Arrays.stream(lines).map(line -> "  " + line + "\n").collect(Collectors.joining()));
    return this;
  }

  /** Without its full stop. */
  public static String firstSentence(CommandSpec command) {
    return String.join(" ", command.usageMessage().description()).replaceFirst("\\.( .*|$)", "");
  }

  /** picocli takes help as a format string. */
  private static String[] plain(String... texts) {
    return Arrays.stream(texts).map(text -> text.replace("%", "%%")).toArray(String[]::new);
  }
}
