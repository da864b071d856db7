package jobstats.cli.command;

import jobstats.core.fault.Failure;

/** One command of {@code jobstats}. */
public interface Subcommand {

  void describe(Usage usage);

  /** Whether all went well. A fault that ends the command is thrown as a {@link Failure}. */
  boolean run(Options options, Site site);
}
