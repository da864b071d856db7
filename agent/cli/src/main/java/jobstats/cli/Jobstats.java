package jobstats.cli;

import java.io.InputStream;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.WrongUse;
import jobstats.core.config.LocalZone;
import jobstats.core.config.Version;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.file.StandardOutput;
import jobstats.core.posix.Syslog;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses the command line, runs one command, and turns its fate into an exit status. */
public record Jobstats(InputStream in, PrintStream out, PrintStream err, InstantSource clock) {
  private static final int FAILED = 1;
  private static final int WRONG_USE = 2;

  public int run(List<String> words) {
    int at = commandPosition(words);
    List<String> rest = new ArrayList<>(words);
    if (at < rest.size() && rest.get(at).equals("help")) {
      rest.add("--help");
      rest.remove(at);
    }
    String name =
        at < rest.size() && Catalogue.has(rest.get(at)) ? rest.remove(at) : Catalogue.MAIN;
    CommandLine parser = Catalogue.parser(name);
    Log log = Log.to(err, "jobstats");
    boolean debug = false;
    try {
      if (name.equals(Catalogue.MAIN) && at < rest.size()) {
        refuseMistyped(rest.get(at));
      }
      Options options =
          new Options(parse(parser, Catalogue.command(name).reworded(rest).toArray(String[]::new)));
      debug = options.has("--debug");
      log =
          (options.has("--syslog") ? log.and(new Syslog("jobstats")) : log)
              .from(debug ? Log.Level.DEBUG : Log.Level.INFO);
      int status = dispatch(name, options, log);
      return StandardOutput.arrived(out, log) ? status : FAILED;
    } catch (ParameterException | WrongUse e) {
      log.warn(e.getMessage() + "\nSee `" + parser.getCommandName() + " --help`.");
      return WRONG_USE;
    } catch (RuntimeException | OutOfMemoryError e) {
      out.flush();
      log.warn(Failure.report(e));
      if (debug) {
        e.printStackTrace(err);
      }
      return FAILED;
    }
  }

  /** picocli breaks when it tries a lone dash as an abbreviated option. */
  private static ParseResult parse(CommandLine parser, String[] words) {
    try {
      return parser.parseArgs(words);
    } catch (ParameterException e) {
      if (e.getCause() instanceof IndexOutOfBoundsException) {
        return parser.setAbbreviatedOptionsAllowed(false).parseArgs(words);
      }
      throw e;
    }
  }

  private int dispatch(String name, Options options, Log log) {
    if (options.has("--help")) {
      (name.equals(Catalogue.MAIN) ? Catalogue.whole() : Catalogue.parser(name))
          .usage(out, CommandLine.Help.Ansi.OFF);
      return 0;
    }
    if (options.has("--version")) {
      out.println("jobstats " + Version.current());
      return 0;
    }
    // The daemons and a raw summary show no local time, and must work whatever TZ says.
    boolean raw = name.equals(Catalogue.MAIN) && (options.has("--json") || options.has("--base64"));
    if (!raw && !name.equals("node") && !name.equals("worker")) {
      LocalZone.adopt();
    }
    try (Site site = new Site(options.path("--config"), in, out, log, clock)) {
      return Catalogue.command(name).run(options, site) ? 0 : FAILED;
    }
  }

  private static void refuseMistyped(String word) {
    if (word.matches("[A-Za-z][A-Za-z-]*") && !word.equals("last")) {
      throw new WrongUse(
          Printable.quoted(word)
              + " is not a job id or a command."
              + Catalogue.nearest(word)
                  .map(near -> " Did you mean `jobstats " + near + "`?")
                  .orElse(""));
    }
  }

  /** The options that every command has may stand before its name. */
  private static int commandPosition(List<String> words) {
    int at = 0;
    while (at < words.size()) {
      String word = words.get(at);
      if (word.equals("--config")) {
        at += 2;
      } else if (word.startsWith("--config=") || word.equals("-d") || word.equals("--debug")) {
        at++;
      } else {
        break;
      }
    }
    return at;
  }
}
