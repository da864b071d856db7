package jobstats.cli;

import java.util.List;
import java.util.Optional;
import jobstats.cli.check.CheckCommand;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.energy.BannerCommand;
import jobstats.cli.energy.EnergyCommand;
import jobstats.cli.footprint.FootprintCommand;
import jobstats.cli.gpus.GpusCommand;
import jobstats.cli.ledger.BatchCommand;
import jobstats.cli.ledger.ForecastCommand;
import jobstats.cli.ledger.LedgerCommand;
import jobstats.cli.ledger.ProcessCommand;
import jobstats.cli.list.ListCommand;
import jobstats.cli.manual.ManualCommand;
import jobstats.cli.show.DecodeCommand;
import jobstats.cli.show.ShowCommand;
import jobstats.cli.web.BundleCommand;
import jobstats.cli.web.TagCommand;
import jobstats.cli.web.WebCommand;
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
    return List.of(
        new ListCommand(),
        new EnergyCommand(),
        new BannerCommand(),
        new GpusCommand(),
        new BatchCommand(),
        new ProcessCommand(),
        new LedgerCommand(),
        new ForecastCommand(),
        new FootprintCommand(),
        new WebCommand(),
        new BundleCommand(),
        new TagCommand(),
        new CheckCommand(),
        new DecodeCommand(),
        new ManualCommand(() -> whole().getCommandSpec()),
        new WorkerCommand());
  }
}
