package jobstats.cli.command;

import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.job.HostList;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.posix.Self;
import jobstats.core.process.Getent;
import jobstats.core.slurm.AccountingRules;
import picocli.CommandLine.Model.OptionSpec;

/** Reads which jobs are meant from the options, which are sacct's own. */
public final class Selection {
  private static final List<String> SCOPES =
      List.of("--user", "--accounts", "--partition", "--jobs");
  private static final long USUAL_SECONDS = 7 * 86_400;

  private Selection() {}

  /** The options that choose whose jobs. */
  public static CommandHelp describeOwners(CommandHelp help) {
    return help.option("USERS", "Jobs of these users, such as alice,bob.", "-u", "--user")
        .flag("Everyone's jobs, as far as Slurm shows them to you.", "-a", "--allusers")
        .option("ACCOUNTS", "Jobs charged to these accounts.", "-A", "--accounts")
        .option("PARTITIONS", "Jobs in these partitions.", "-r", "--partition");
  }

  public static void describe(CommandHelp help) {
    describeOwners(help)
        .option("STATES", "Jobs in these states, such as failed,timeout.", "-s", "--state")
        .option("NAMES", "Jobs with these names.", "--name")
        .option(
            "IDS", "These jobs and arrays, however old. -j IDS works too, as in sacct.", "--jobs")
        .option(
            "TIME",
            "Jobs since this time, such as 2026-03-01 or now-2weeks. The default is now-7days.",
            "-S",
            "--starttime")
        .option(
            "TIME",
            "Jobs until this time. Give -S too if it is over 7 days ago.",
            "-E",
            "--endtime")
        .flag("Also show the earlier runs of requeued jobs.", "-D", "--duplicates")
        .cluster();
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

  /** The jobs of the last 7 days, unless the options say otherwise. */
  public static JobQuery query(Options options, Instant now) {
    Set<JobId> ids = ids(options);
    long from =
        SpanTime.seconds(options, "--starttime", now)
            .orElse(ids.isEmpty() ? now.getEpochSecond() - USUAL_SECONDS : 0);
    long until =
        SpanTime.seconds(options, "--endtime", now)
            .map(end -> end == now.getEpochSecond() ? end + 1 : end)
            .orElse(JobQuery.OPEN);
    if (until < from) {
      throw new WrongUse(
          options.has("--starttime")
              ? "-E is before -S."
              : "-E is over 7 days ago, so give the start with -S too.");
    }
    return new JobQuery(
        scope(options),
        ids,
        new LinkedHashSet<>(items(options, "--name")),
        WrongUse.unless(
            () ->
                items(options, "--state").stream()
                    .map(JobState::named)
                    .collect(Collectors.toSet())),
        from,
        until,
        options.has("--duplicates"));
  }

  /** As in sacct, an account or a partition leaves a user with their own jobs there. */
  public static JobScope scope(Options options) {
    boolean everyone = options.has("--jobs") || (Self.uid() == 0 && isNarrowed(options));
    return scope(options, () -> everyone ? List.of() : List.of(Long.toString(Self.uid())));
  }

  /** An account or a partition stands for everyone's jobs there. */
  public static JobScope scopeOfUsage(Options options) {
    return scope(options, () -> isNarrowed(options) ? List.of() : List.of(Getent.name(Self.uid())));
  }

  /** Whether it has only the caller's jobs. */
  public static boolean isOwn(JobScope scope) {
    return scope.users().equals(List.of(Long.toString(Self.uid())))
        || (scope.users().size() == 1 && scope.users().contains(Getent.name(Self.uid())));
  }

  /** A sentence on whose jobs are shown. */
  public static String whose(JobScope scope) {
    String where =
        among(" in account ", scope.accounts()) + among(" in partition ", scope.partitions());
    if (isOwn(scope)) {
      return "these are your own jobs" + where + "; -a shows everyone's.";
    }
    String whose =
        scope.users().isEmpty() ? "everyone's jobs" : "the jobs" + among(" of ", scope.users());
    return "these are " + whose + where + ", as far as Slurm shows them to you.";
  }

  /**
   * A sentence on an account that was asked for and does not exist, for which sacct just lists
   * nothing.
   */
  public static Optional<String> unknownAccount(Options options, Site site) {
    if (!options.has("--accounts")) {
      return Optional.empty();
    }
    try {
      List<String> known = AccountingRules.names(site.slurm(), "accounts", "Account");
      return scope(options).accounts().stream()
          .filter(name -> !known.contains(name))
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

  /** Of -u and -a the last counts, and {@code usual} gives the users if there is neither. */
  private static JobScope scope(Options options, Supplier<List<String>> usual) {
    List<String> named = items(options, "--user");
    List<String> users =
        options.parsed().matchedOptions().reversed().stream()
            .map(OptionSpec::longestName)
            .filter(name -> name.equals("--user") || name.equals("--allusers"))
            .findFirst()
            .map(name -> name.equals("--user") && !named.contains("-1") ? named : List.<String>of())
            .orElseGet(usual);
    return new JobScope(users, items(options, "--accounts"), items(options, "--partition"));
  }

  private static boolean isNarrowed(Options options) {
    return options.has("--accounts") || options.has("--partition");
  }

  /** A step's id stands for its job, and {@code 7_[1-3]} for three tasks. */
  private static Set<JobId> ids(Options options) {
    return WrongUse.unless(
        () ->
            HostList.expand(String.join(",", items(options, "--jobs"))).stream()
                .map(id -> new JobId(id.replaceFirst("\\.\\w+$", "")))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  /** The items of an option that is a list with commas. */
  public static List<String> items(Options options, String option) {
    List<String> items = JobScope.items(options.value(option).orElse(""));
    // A script's empty variable must not select all jobs.
    if (options.has(option) && items.isEmpty()) {
      throw new WrongUse(option + " is empty");
    }
    return items;
  }

  private static String among(String words, List<String> names) {
    return names.isEmpty() ? "" : words + Printable.of(String.join(", ", names));
  }
}
