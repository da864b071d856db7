package jobstats.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.cli.advise.AdviseCommand;
import jobstats.cli.check.CheckCommand;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Subcommand;
import jobstats.cli.compare.CompareCommand;
import jobstats.cli.energy.BannerCommand;
import jobstats.cli.energy.EnergyCommand;
import jobstats.cli.footprint.FootprintCommand;
import jobstats.cli.gpus.GpusCommand;
import jobstats.cli.ledger.BatchCommand;
import jobstats.cli.ledger.ForecastCommand;
import jobstats.cli.ledger.LedgerCommand;
import jobstats.cli.ledger.ProcessCommand;
import jobstats.cli.list.ListCommand;
import jobstats.cli.live.GuardCommand;
import jobstats.cli.live.TopCommand;
import jobstats.cli.manual.ManualCommand;
import jobstats.cli.metrics.MetricsCommand;
import jobstats.cli.nodes.NodesCommand;
import jobstats.cli.setup.SetupCommand;
import jobstats.cli.show.DecodeCommand;
import jobstats.cli.show.ShowCommand;
import jobstats.cli.targets.TargetsCommand;
import jobstats.cli.usage.DigestCommand;
import jobstats.cli.usage.UsageCommand;
import jobstats.cli.web.BundleCommand;
import jobstats.cli.web.TagCommand;
import jobstats.cli.web.WebCommand;
import jobstats.core.fault.Spelling;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Every command of {@code jobstats}. */
final class Catalogue {
  /** The name of what runs when no command is named. */
  static final String MAIN = "";

  /** The help lists this command and those after it apart from the users'. */
  private static final String FIRST_FOR_ADMINS = "setup";

  private static final Map<String, Supplier<Subcommand>> COMMANDS = new LinkedHashMap<>();

  static {
    COMMANDS.put("list", ListCommand::new);
    COMMANDS.put("top", TopCommand::new);
    COMMANDS.put("usage", UsageCommand::new);
    COMMANDS.put("advise", AdviseCommand::new);
    COMMANDS.put("compare", CompareCommand::new);
    COMMANDS.put("energy", EnergyCommand::new);
    COMMANDS.put("gpus", GpusCommand::new);
    COMMANDS.put("batch", BatchCommand::new);
    COMMANDS.put("process", ProcessCommand::new);
    COMMANDS.put("ledger", LedgerCommand::new);
    COMMANDS.put("forecast", ForecastCommand::new);
    COMMANDS.put("footprint", FootprintCommand::new);
    COMMANDS.put("web", WebCommand::new);
    COMMANDS.put("bundle", BundleCommand::new);
    COMMANDS.put("tag", TagCommand::new);
    COMMANDS.put("decode", DecodeCommand::new);
    COMMANDS.put("manual", () -> new ManualCommand(() -> whole().getCommandSpec()));
    COMMANDS.put(FIRST_FOR_ADMINS, SetupCommand::new);
    COMMANDS.put("check", CheckCommand::new);
    COMMANDS.put("nodes", NodesCommand::new);
    COMMANDS.put("guard", GuardCommand::new);
    COMMANDS.put("digest", DigestCommand::new);
    COMMANDS.put("banner", BannerCommand::new);
    COMMANDS.put("targets", TargetsCommand::new);
    COMMANDS.put("metrics", MetricsCommand::new);
    COMMANDS.put("worker", WorkerCommand::new);
    COMMANDS.put("node", NodeCommand::new);
  }

  private Catalogue() {}

  static boolean has(String name) {
    return COMMANDS.containsKey(name);
  }

  /** What a user may have meant by a word that is neither a command nor a job id. */
  static Optional<String> nearest(String word) {
    return Spelling.guess(
        word, Stream.concat(COMMANDS.keySet().stream(), Stream.of("last", "help")).toList());
  }

  static Subcommand command(String name) {
    return COMMANDS.getOrDefault(name, ShowCommand::new).get();
  }

  /** The main command with all others under it, which only help needs. */
  static CommandLine whole() {
    CommandLine whole = parser(MAIN);
    COMMANDS.keySet().forEach(name -> whole.addSubcommand(name, parser(name)));
    UsageMessageSpec usage = whole.getCommandSpec().usageMessage();
    usage.customSynopsis(usage.customSynopsis()[0], "       jobstats COMMAND [OPTIONS]");
    usage.sectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, Catalogue::commandList);
    return whole;
  }

  /** Each command with the first sentence of its help. */
  private static String commandList(CommandLine.Help help) {
    Map<String, CommandLine.Help> forUsers = new LinkedHashMap<>();
    Map<String, CommandLine.Help> forAdmins = new LinkedHashMap<>();
    help.subcommands()
        .forEach(
            (name, own) -> {
              CommandSpec spec = own.commandSpec();
              spec.usageMessage().header(CommandHelp.firstSentence(spec) + ".");
              (name.equals(FIRST_FOR_ADMINS) || !forAdmins.isEmpty() ? forAdmins : forUsers)
                  .put(name, own);
            });
    return help.commandList(forUsers)
        + "\nCommands for administrators:\n"
        + help.commandList(forAdmins)
        + "\nSee `jobstats COMMAND --help`, and `jobstats-ingest --help` for the backfill.\n";
  }

  static CommandLine parser(String name) {
    CommandSpec spec = CommandSpec.create().name(("jobstats " + name).strip());
    spec.usageMessage()
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .commandListHeading("%nCommands:%n");
    spec.parser()
        .expandAtFiles(false)
        .abbreviatedOptionsAllowed(true)
        .overwrittenOptionsAllowed(true);
    CommandHelp help = new CommandHelp(spec);
    command(name).describe(help);
    help.option("FILE", "Read this configuration file.", "--config")
        .flag("Show each Slurm command and query, and stack traces.", "-d", "--debug");
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    spec.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    return new CommandLine(spec);
  }
}
