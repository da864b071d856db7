package jobstats.cli.web;

import java.util.List;
import jobstats.cli.command.Subcommand;

/** The commands that call the web server. */
public final class WebCommands {
  private WebCommands() {}

  public static List<Subcommand> all() {
    return List.of(new WebCommand(), new BundleCommand(), new TagCommand());
  }
}
