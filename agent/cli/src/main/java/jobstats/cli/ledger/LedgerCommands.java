package jobstats.cli.ledger;

import java.util.List;
import jobstats.cli.command.Subcommand;

/** The commands of this package. */
public final class LedgerCommands {
  private LedgerCommands() {}

  public static List<Subcommand> all() {
    return List.of(
        new GpusCommand(),
        new BatchCommand(),
        new ProcessCommand(),
        new TotalsCommand(),
        new ForecastCommand());
  }
}
