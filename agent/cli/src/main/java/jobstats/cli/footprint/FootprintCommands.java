package jobstats.cli.footprint;

import java.util.List;
import jobstats.cli.command.Subcommand;

/** The commands of this package. */
public final class FootprintCommands {
  private FootprintCommands() {}

  public static List<Subcommand> all() {
    return List.of(new FootprintCommand());
  }
}
