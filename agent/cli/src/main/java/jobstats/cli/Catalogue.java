package jobstats.cli;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.cli.check.CheckCommands;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.energy.EnergyCommands;
import jobstats.cli.footprint.FootprintCommands;
import jobstats.cli.ledger.LedgerCommands;
import jobstats.cli.list.ListCommands;
import jobstats.cli.manual.ManualCommand;
import jobstats.cli.show.DecodeCommand;
import jobstats.cli.show.ShowCommand;
import jobstats.cli.web.WebCommands;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Every command of {@code jobstats}. */
final class Catalogue {
  private Catalogue() {}

  /** What runs when no command is named. */
  static Subcommand main() {
    return new ShowCommand();
  }

  static Optional<Subcommand> find(String name) {
    return named().stream().filter(command -> command.name().equals(name)).findFirst();
  }

  /** The main command with all others under it, which only help needs. */
  static CommandLine whole() {
    CommandLine whole = parser(main());
    named().forEach(command -> whole.addSubcommand(command.name(), parser(command)));
    return whole;
  }

  static CommandLine parser(Subcommand command) {
    CommandSpec spec =
        CommandSpec.create()
            .name(command.name().equals("jobstats") ? "jobstats" : "jobstats " + command.name());
    spec.usageMessage()
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .commandListHeading("%nCommands:%n");
    spec.parser()
        .expandAtFiles(false)
        .abbreviatedOptionsAllowed(true)
        .overwrittenOptionsAllowed(true);
    Usage usage = new Usage(spec);
    command.describe(usage);
    usage
        .option("FILE", "Read this configuration file.", "--config")
        .flag("Say what is done, and show stack traces.", "-d", "--debug");
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    spec.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    return new CommandLine(spec);
  }

  private static List<Subcommand> named() {
    return Stream.of(
            ListCommands.all(),
            EnergyCommands.all(),
            LedgerCommands.all(),
            FootprintCommands.all(),
            WebCommands.all(),
            CheckCommands.all(),
            List.of(
                new DecodeCommand(),
                new ManualCommand(() -> whole().getCommandSpec()),
                new WorkerCommand()))
        .flatMap(List::stream)
        .toList();
  }
}
