package jobstats.cli.energy;

import java.util.List;
import jobstats.cli.command.Subcommand;

/** The commands of this package. */
public final class EnergyCommands {
  private EnergyCommands() {}

  public static List<Subcommand> all() {
    return List.of(new EnergyCommand(), new BannerCommand());
  }
}
