package jobstats.cli.manual;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.cli.command.CommandHelp;
import jobstats.core.config.Version;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** jobstats(1), in roff. */
final class ManPage {
  private static final Set<String> COMMON = Set.of("--config", "--debug", "--help", "--version");
  private static final String ENDING =
      """
      .SH OTHER PROGRAMS
      Each of these explains itself with \\fB\\-\\-help\\fR.
      .TP
      .B jobstats\\-epilog
      The EpilogSlurmctld, which has each ended job's summary stored in its AdminComment.
      .TP
      .B jobstats\\-ingest
      The backfill, which stores the summaries that are missing.
      .TP
      .B jobstats\\-mail
      A MailProg that adds the job's report to Slurm's mail.
      .TP
      .B jobstats\\-web
      The server of the job explorer and the JSON API.
      .SH ENVIRONMENT
      .TP
      .B JOBSTATS_CONFIG
      The configuration file, unless \\fB\\-\\-config\\fR names one.
      .TP
      .B NO_COLOR
      Turns colour off.
      .TP
      .B SLURM_CONF
      Passed on to Slurm's commands, unless the configuration sets slurm.conf.
      .TP
      .B TZ
      The time zone in which times are read and shown.
      .SH FILES
      .TP
      .I /etc/jobstats/config.yaml
      The site's configuration, unless the installed tree has an \\fIetc/config.yaml\\fR.
      .TP
      .I /opt/jobstats/share/docs
      The manual. Start with \\fIfor\\-users.md\\fR or \\fIfor\\-admins.md\\fR.
      .SH EXIT STATUS
      0 on success, 1 on failure, 2 if the command line is wrong.
      .SH SEE ALSO
      .BR sacct (1),
      .BR sbatch (1),
      .BR slurm.conf (5)
      """;

  private final StringBuilder page = new StringBuilder();

  private ManPage() {}

  static String of(CommandSpec main) {
    return new ManPage().write(main);
  }

  private String write(CommandSpec main) {
    line(".TH JOBSTATS 1 \"\" \"jobstats " + Version.current() + "\" \"User Commands\"");
    line(".SH NAME\njobstats \\- show what Slurm jobs really used\n.SH SYNOPSIS");
    line(synopsis("jobstats", main));
    line(".br\n\\fBjobstats\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]...\n.SH DESCRIPTION");
    describe(new CommandTopic("jobstats", main));
    line(".SH OPTIONS OF EVERY COMMAND");
    main.options().stream()
        .filter(option -> COMMON.contains(option.longestName()))
        .forEach(this::option);
    line(".SH COMMANDS");
    for (CommandTopic topic : CommandTopic.under(main)) {
      line(".SS " + text("jobstats " + topic.name()));
      line(synopsis("jobstats " + topic.name(), topic.spec()));
      describe(topic);
    }
    return page + ENDING;
  }

  private static String synopsis(String name, CommandSpec spec) {
    StringBuilder line = new StringBuilder("\\fB" + text(name) + "\\fR [\\fIOPTION\\fR]...");
    for (PositionalParamSpec words : spec.positionalParameters()) {
      line.append(" \\fI" + text(CommandHelp.syntax(words)) + "\\fR");
    }
    return line.toString();
  }

  private void describe(CommandTopic topic) {
    topic.paragraphs().stream()
        .filter(paragraph -> !paragraph.isBlank())
        .forEach(paragraph -> line(".PP\n" + text(paragraph)));
    for (PositionalParamSpec words : topic.spec().positionalParameters()) {
      line(".TP\n\\fI" + text(words.paramLabel()) + "\\fR");
      line(text(String.join(" ", words.description())));
    }
    topic.spec().options().stream()
        .filter(option -> !COMMON.contains(option.longestName()))
        .forEach(this::option);
    if (!topic.examples().isEmpty()) {
      line(".PP\nExamples:\n.PP\n.nf");
      topic.examples().forEach(example -> line(text(example)));
      line(".fi");
    }
  }

  private void option(OptionSpec option) {
    line(".TP");
    line(
        Arrays.stream(option.names())
                .map(name -> "\\fB" + text(name) + "\\fR")
                .collect(Collectors.joining(", "))
            + (CommandTopic.takesValue(option)
                ? " \\fI" + text(option.paramLabel()) + "\\fR"
                : ""));
    line(text(CommandTopic.help(option)));
  }

  private void line(String roff) {
    page.append(roff).append('\n');
  }

  /** Escapes what roff would obey or beautify, so that examples can be pasted. */
  static String text(String plain) {
    return plain
        .replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga")
        .replace("~", "\\(ti")
        .replaceAll("(?m)^\\.", "\\\\&.");
  }
}
