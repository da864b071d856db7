package jobstats.cli.list;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.core.posix.Self;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobRecord;
import jobstats.core.slurm.Listing;
import picocli.CommandLine.Model.OptionSpec;

/** Which jobs to list, in sacct's own options, whose values only sacct interprets. */
public final class Selection {
  private static final List<String> SCOPES =
      List.of("--user", "--accounts", "--partition", "--jobs");
  private static final Set<String> PRESENT =
      Set.of("r", "running", "s", "suspended", "pd", "pending");

  private Selection() {}

  /** The options that choose whose jobs. */
  public static CommandHelp describeOwners(CommandHelp help) {
    return help.option(
            "USERS", "These users' jobs. Commas separate the names in every list.", "-u", "--user")
        .flag("Everyone's jobs, as far as Slurm shows them to you.", "-a", "--allusers")
        .option("ACCOUNTS", "Jobs charged to these accounts.", "-A", "--accounts")
        .option("PARTITIONS", "Jobs in these partitions.", "-r", "--partition");
  }

  public static void describe(CommandHelp help) {
    describeOwners(help)
        .option("STATES", "Jobs in these states, such as failed,timeout.", "-s", "--state")
        .option("NAMES", "Jobs with these names.", "--name")
        .option(
            "IDS",
            "These jobs and arrays, however old. Before ids, -j means this, as for sacct.",
            "--jobs")
        .option(
            "TIME",
            "Jobs since then, such as 2026-03-01 or now-2weeks. The default is now-7days.",
            "-S",
            "--starttime")
        .option(
            "TIME", "Jobs until then. Give -S too if that is over 7 days ago.", "-E", "--endtime")
        .flag("Earlier attempts of requeued jobs too.", "-D", "--duplicates")
        .cluster();
  }

  /** Whether it is of everyone's jobs, in every account and partition. */
  public static boolean isOfWholeCluster(Options options) {
    return options.has("--allusers") && SCOPES.stream().noneMatch(options::has);
  }

  /** The options of a selection that were typed. */
  public static Stream<String> typed(Options options) {
    return Stream.concat(
            SCOPES.stream(),
            Stream.of(
                "--allusers",
                "--state",
                "--name",
                "--starttime",
                "--endtime",
                "--duplicates",
                "--format"))
        .filter(options::has);
  }

  /** Gives {@code reader} the answer of each call of sacct. */
  public static void read(
      Options options, Site site, List<Field> fields, Consumer<Listing> reader) {
    for (List<String> selection : calls(options)) {
      try (Listing listing = site.jobs(site.cluster(options)).selected(selection, fields)) {
        reader.accept(listing);
      } catch (Failure e) {
        if (Failure.reason(e).contains("Invalid time specification")) {
          throw new Failure(
              "sacct cannot read the time "
                  + Stream.of("--starttime", "--endtime")
                      .flatMap(name -> options.value(name).stream())
                      .map(Printable::quoted)
                      .collect(Collectors.joining(" or "))
                  + ". Give one such as 2026-03-01, 2026-03-01T08:00, today, or now-1days for a day"
                  + " ago.");
        }
        throw e;
      }
    }
  }

  /** Gives those of a job's attempts that are selected. */
  public static Function<JobRecord, List<Attempt>> attempts(Options options) {
    boolean every = options.has("--duplicates");
    boolean resizing = options.value("--state").orElse("rs").matches("(?i).*\\b(rs|resizing)\\b.*");
    return job -> {
      List<Attempt> attempts = every ? job.attempts() : job.presentAttempt();
      return resizing ? attempts : withoutStrays(attempts);
    };
  }

  /**
   * A sentence on an account that was asked for and does not exist, for which sacct just lists
   * nothing.
   */
  static Optional<String> unknownAccount(Options options, Site site) {
    if (!options.has("--accounts")) {
      return Optional.empty();
    }
    try {
      List<String> known =
          site.slurm()
              .command(
                  "sacctmgr",
                  List.of("--noheader", "--parsable2", "show", "accounts", "format=Account"))
              .run()
              .lines()
              .toList();
      return Stream.of(value(options, "--accounts").split(",", -1))
          .map(name -> name.strip().toLowerCase(Locale.ROOT))
          .filter(name -> !name.isEmpty() && !known.contains(name))
          .findFirst()
          .map(
              name ->
                  "Slurm shows you no account "
                      + Printable.quoted(name)
                      + ". "
                      + Spelling.guess(name, known)
                          .map(near -> "Did you mean " + near + "?")
                          .orElse("`sacctmgr show accounts` lists them."));
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  /**
   * The options for each call of sacct. To sacct a job has every state that it had between -S and
   * -E, so running jobs are asked for apart from ended ones, and without our usual week.
   */
  static List<List<String>> calls(Options options) {
    List<String> arguments = asTyped(options);
    if (!options.has("--state")) {
      return List.of(withWeek(arguments, options));
    }
    List<List<String>> calls = new ArrayList<>();
    Stream.of(value(options, "--state").split(",", -1))
        .filter(state -> !state.isBlank())
        .collect(
            Collectors.groupingBy(
                state ->
                    !options.has("--endtime")
                        && PRESENT.contains(state.strip().toLowerCase(Locale.ROOT)),
                TreeMap::new,
                Collectors.joining(",")))
        .forEach(
            (present, states) -> {
              List<String> call =
                  present ? new ArrayList<>(arguments) : withWeek(arguments, options);
              // The earlier rows of a resized job keep this state, however it ended.
              call.add("--state=" + states + (present ? "" : ",resizing"));
              // With a state and no end, sacct looks at one instant only.
              if (!present && !options.has("--endtime")) {
                call.add("--endtime=now");
              }
              calls.add(call);
            });
    return calls;
  }

  /** sacct's options for the owners, names and times that were typed. */
  public static List<String> asTyped(Options options) {
    List<String> arguments = new ArrayList<>();
    // In the order in which they were typed, as the last of -a and -u counts.
    for (OptionSpec option : options.parsed().matchedOptions()) {
      String name = option.longestName();
      if (name.equals("--allusers")) {
        arguments.add(name);
      } else if (SCOPES.contains(name) || name.endsWith("time") || name.equals("--name")) {
        arguments.add(name + "=" + value(options, name));
      }
    }
    if (!options.has("--allusers") && SCOPES.stream().noneMatch(options::has)) {
      // Left to itself, sacct shows root everyone's jobs.
      arguments.add("--user=" + Self.uid());
    }
    return arguments;
  }

  /** Drops what is there only as the first part of a resized job in another state. */
  private static List<Attempt> withoutStrays(List<Attempt> attempts) {
    boolean wanted = attempts.isEmpty() || attempts.getLast().state() != JobState.RESIZING;
    return wanted ? attempts : attempts.subList(0, attempts.size() - 1);
  }

  private static List<String> withWeek(List<String> arguments, Options options) {
    List<String> all = new ArrayList<>(arguments);
    if (!options.has("--starttime") && !options.has("--jobs")) {
      all.add("--starttime=now-7days");
    }
    return all;
  }

  private static String value(Options options, String name) {
    // sacct takes an empty list for no filter at all.
    return options
        .value(name)
        .filter(value -> !value.replace(',', ' ').isBlank())
        .orElseThrow(() -> new WrongUse(name + " is empty"));
  }
}
