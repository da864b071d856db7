package jobstats.cli.check;

import java.util.List;
import jobstats.cli.command.Subcommand;

/** The commands of this package. */
public final class CheckCommands {
  private CheckCommands() {}

  public static List<Subcommand> all() {
    return List.of(new CheckCommand());
  }
}
