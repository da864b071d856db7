package jobstats.cli.list;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.command.Options;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.epilog.posix.Self;
import picocli.CommandLine.Model.OptionSpec;

/** Which jobs to list, in sacct's own options, whose values only sacct interprets. */
final class Selection {
  private static final List<String> SCOPES =
      List.of("--user", "--accounts", "--partition", "--jobs");
  private static final Set<String> PRESENT =
      Set.of("r", "running", "s", "suspended", "pd", "pending");

  private Selection() {}

  static void describe(Usage usage) {
    usage
        .option(
            "USERS", "These users' jobs. Commas separate the names in every list.", "-u", "--user")
        .flag("Everyone's jobs, as far as Slurm shows them to you.", "-a", "--allusers")
        .option("ACCOUNTS", "Jobs charged to these accounts.", "-A", "--accounts")
        .option("PARTITIONS", "Jobs in these partitions.", "-r", "--partition")
        .option("STATES", "Jobs in these states, such as failed,timeout.", "-s", "--state")
        .option("IDS", "These jobs and arrays, however old.", "--jobs")
        .option(
            "TIME",
            "Jobs since then, such as 2026-03-01 or now-2weeks. The default is now-7days.",
            "-S",
            "--starttime")
        .option(
            "TIME", "Jobs until then. Give -S too if that is over 7 days ago.", "-E", "--endtime")
        .flag("Earlier attempts of requeued jobs too.", "-D", "--duplicates")
        .flag("Use Slurm's own counts for jobs without a summary. This is slower.", "--steps")
        .cluster();
  }

  /**
   * The options for each call of sacct. To sacct a job has every state that it had between -S and
   * -E, so running jobs are asked for apart from ended ones, and without our usual week.
   */
  static List<List<String>> calls(Options options) {
    List<String> arguments = new ArrayList<>();
    // In the order in which they were typed, as the last of -a and -u counts.
    for (OptionSpec option : options.parsed().matchedOptions()) {
      String name = option.longestName();
      if (name.equals("--allusers")) {
        arguments.add(name);
      } else if (SCOPES.contains(name) || name.endsWith("time")) {
        arguments.add(name + "=" + value(options, name));
      }
    }
    if (!options.has("--allusers") && SCOPES.stream().noneMatch(options::has)) {
      // Left to itself, sacct shows root everyone's jobs.
      arguments.add("--user=" + Self.uid());
    }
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

  /** Drops what is there only as the first part of a resized job in another state. */
  static List<Attempt> withoutStrays(List<Attempt> attempts, Options options) {
    boolean wanted =
        attempts.isEmpty()
            || attempts.getLast().state() != JobState.RESIZING
            || options.value("--state").orElse("rs").matches("(?i).*\\b(rs|resizing)\\b.*");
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
