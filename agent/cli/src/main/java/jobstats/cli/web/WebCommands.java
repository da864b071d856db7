package jobstats.cli.web;

import java.util.List;
import jobstats.cli.command.Subcommand;

/** The commands of this package. */
public final class WebCommands {
  private WebCommands() {}

  public static List<Subcommand> all() {
    return List.of();
  }
}
