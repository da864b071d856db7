package jobstats.cli.command;

import java.util.List;
import jobstats.core.fault.Failure;

/** One command of {@code jobstats}. */
public interface Subcommand {

  void describe(CommandHelp help);

  /** The words as the parser is to see them. */
  default List<String> reworded(List<String> words) {
    return words;
  }

  /** Whether all went well. A fault that ends the command is thrown as a {@link Failure}. */
  boolean run(Options options, Site site);
}
