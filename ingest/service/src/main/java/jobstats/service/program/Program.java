package jobstats.service.program;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import jobstats.core.config.LocalZone;
import jobstats.core.config.Version;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.StandardOutput;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses a command line, runs one {@link Task}, and turns its fate into an exit status. */
public record Program(Task task, PrintStream out, PrintStream err) {
  private static final int FAILED = 1;
  private static final int WRONG_USE = 2;

  /** A program's work. Its picocli annotations declare its name and its own options. */
  public interface Task {
    /** Whether the work succeeded. A {@link ParameterException} is wrong use. */
    boolean run(Invocation invocation) throws InterruptedException;
  }

  /** Runs {@code task} as the whole process, in UTF-8 whatever the locale. */
  public static void launch(Task task, String... words) {
    PrintStream err =
        new PrintStream(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.err)),
            true,
            StandardCharsets.UTF_8);
    System.exit(new Program(task, new StandardOutput(true), err).run(words));
  }

  public int run(String... words) {
    CommandLine parser = parser();
    String name = parser.getCommandName();
    Log log = Log.to(err, name);
    boolean debug = false;
    try {
      ParseResult parsed = parser.parseArgs(words);
      debug = parsed.hasMatchedOption("--debug");
      if (parsed.isUsageHelpRequested()) {
        parser.usage(out, CommandLine.Help.Ansi.OFF);
        return StandardOutput.arrived(out, log) ? 0 : FAILED;
      }
      if (parsed.isVersionHelpRequested()) {
        out.println(name + " " + Version.current());
        return StandardOutput.arrived(out, log) ? 0 : FAILED;
      }
      LocalZone.adopt();
      Optional<Path> config =
          Optional.ofNullable(parsed.matchedOption("--config"))
              .map(option -> Path.of(option.stringValues().getLast()));
      boolean done =
          task.run(
              new Invocation(
                  parser, config, out, err, log.from(debug ? Log.Level.DEBUG : Log.Level.INFO)));
      return StandardOutput.arrived(out, log) && done ? 0 : FAILED;
    } catch (ParameterException e) {
      log.warn(e.getMessage() + "\nSee `" + name + " --help`.");
      return WRONG_USE;
    } catch (RuntimeException | InterruptedException | OutOfMemoryError e) {
      log.warn(Failure.report(e));
      if (debug) {
        e.printStackTrace(err);
      }
      return FAILED;
    }
  }

  private CommandLine parser() {
    CommandSpec spec = CommandSpec.forAnnotatedObject(task);
    // The backfill's -d counts days, as in Princeton's ingest_jobstats.
    String[] debug =
        spec.findOption('d') == null ? new String[] {"-d", "--debug"} : new String[] {"--debug"};
    spec.addOption(
        OptionSpec.builder("--config")
            .type(String.class)
            .paramLabel("FILE")
            .description("The site's configuration.")
            .build());
    spec.addOption(
        OptionSpec.builder(debug)
            .description("Show each query, and a stack trace with an error.")
            .build());
    return new CommandLine(spec.mixinStandardHelpOptions(true))
        .setExpandAtFiles(false)
        .registerConverter(Path.class, Path::of);
  }
}
