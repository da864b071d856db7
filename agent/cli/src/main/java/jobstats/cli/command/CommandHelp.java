package jobstats.cli.command;

import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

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
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0..*")
            .arity(arity)
            .required(!arity.startsWith("0"))
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel(label)
            .description(plain(help))
            .build());
    return this;
  }

  public CommandHelp examples(String... lines) {
    spec.usageMessage()
        .footerHeading("%nExamples:%n")
        .footer(plain(Arrays.stream(lines).map(line -> "  " + line).toArray(String[]::new)));
    return this;
  }

  /** picocli takes help as a format string. */
  private static String[] plain(String... texts) {
    return Arrays.stream(texts).map(text -> text.replace("%", "%%")).toArray(String[]::new);
  }
}
