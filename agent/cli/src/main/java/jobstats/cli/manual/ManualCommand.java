package jobstats.cli.manual;

import java.util.function.Supplier;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Printable;
import picocli.CommandLine.Model.CommandSpec;

/** {@code jobstats manual}: the files that a package installs beside the program. */
public record ManualCommand(Supplier<CommandSpec> commands) implements Subcommand {

  @Override
  public void describe(CommandHelp help) {
    help.summary("Print the man page, or a completion script for bash or zsh.")
        .words("man|bash|zsh", "1", "What to print.")
        .examples("jobstats manual man | man -l -", "source <(jobstats manual bash)");
  }

  @Override
  public boolean run(Options options, Site site) {
    String kind = options.words().getFirst();
    site.out()
        .print(
            switch (kind) {
              case "man" -> ManPage.of(commands.get());
              case "bash" -> BashCompletion.of(commands.get());
              case "zsh" -> ZshCompletion.of(commands.get());
              default ->
                  throw new WrongUse(
                      "there is no manual "
                          + Printable.quoted(kind)
                          + ". Choose man, bash or zsh.");
            });
    return true;
  }
}
