package jobstats.cli.list;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.cli.command.Options;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;

/** Which jobs to list, in sacct's own options, whose values only sacct interprets. */
final class Selection {
  private static final List<String> SCOPES =
      List.of("--user", "--accounts", "--partition", "--jobs");
  private static final List<String> FILTERS = List.of("--state", "--starttime", "--endtime");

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

  static List<String> arguments(Options options, Optional<String> cluster) {
    List<String> arguments = new ArrayList<>();
    Stream.concat(SCOPES.stream(), FILTERS.stream())
        .forEach(
            name ->
                options
                    .value(name)
                    .ifPresent(
                        value -> {
                          // sacct takes an empty list for no filter at all.
                          if (value.replace(',', ' ').isBlank()) {
                            throw new WrongUse(name + " is empty");
                          }
                          arguments.add(name + "=" + value);
                        }));
    if (options.has("--allusers")) {
      arguments.add("--allusers");
    } else if (SCOPES.stream().noneMatch(options::has)) {
      // Left to itself, sacct shows root everyone's jobs.
      arguments.add("--user=" + ownUid());
    }
    if (!options.has("--starttime") && !options.has("--jobs")) {
      arguments.add("--starttime=now-7days");
    }
    // With a state and no end, sacct looks at one instant only.
    if (options.has("--state") && !options.has("--endtime")) {
      arguments.add("--endtime=now");
    }
    if (options.has("--duplicates")) {
      arguments.add("--duplicates");
    }
    if (!options.has("--steps")) {
      arguments.add("-X");
    }
    cluster.ifPresent(name -> arguments.add("--clusters=" + name));
    return arguments;
  }

  private static String ownUid() {
    try {
      return String.valueOf(
          Integer.toUnsignedLong((Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid")));
    } catch (IOException e) {
      throw Failure.of("cannot tell who you are from /proc/self, so name a user with -u", e);
    }
  }
}
