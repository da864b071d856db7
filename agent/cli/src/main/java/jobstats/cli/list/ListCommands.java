package jobstats.cli.list;

import java.util.List;
import jobstats.cli.command.Subcommand;

/** The commands of this package. */
public final class ListCommands {
  private ListCommands() {}

  public static List<Subcommand> all() {
    return List.of(new ListCommand());
  }
}
