package jobstats.service.program;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * What a task works with.
 *
 * @param out for results; all else goes to the log, which writes to {@code err}
 */
public record Invocation(
    CommandLine parser, Optional<Path> configOption, PrintStream out, PrintStream err, Log log) {
  /** Reads the site's configuration. */
  public Config config() {
    return Config.load(configOption);
  }

  /** To be thrown: the program says {@code why}, and exits with 2. */
  public ParameterException wrongUse(String why) {
    return new ParameterException(parser, why);
  }
}
