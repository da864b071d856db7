package jobstats.cli.setup;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.posix.Self;
import jobstats.core.process.Command;
import jobstats.core.sql.Database;

/**
 * The option files of a MariaDB that runs on this host.
 *
 * @param arguments those of the server's process
 * @param main the last file that it reads by itself, and not through another
 */
record ServerOptions(ThisHost host, List<String> arguments, Path main) {
  static final String DROP_IN = "zz-jobstats.cnf";

  private static final String READER = "my_print_defaults";
  private static final String OWN_FILE = "--defaults-file=";
  private static final Pattern DIRECTORY =
      Pattern.compile("(?m)^\\h*!includedir\\h+(/\\S+)\\s*\\z");
  private static final Pattern FOR_SERVER =
      Pattern.compile("(?m)^\\h*(!include|\\[(mysqld|mariadbd?|server)])");

  /** Empty if the server runs elsewhere, or its files cannot be told. */
  static Optional<ServerOptions> of(Database server, ThisHost host) {
    try {
      List<String> place =
          server
              .query(
                  "SELECT @@hostname, @@pid_file",
                  List.of(),
                  row -> List.of(row.getString(1), row.getString(2)))
              .getFirst();
      if (!HostList.sameHost(place.getFirst(), Self.hostName()) || Command.find(READER).isEmpty()) {
        return Optional.empty();
      }
      return ThisHost.processIn(Path.of(place.getLast()))
          .map(pid -> List.of(ThisHost.read(Path.of("/proc", pid, "cmdline")).split("\0", -1)))
          .filter(words -> words.getFirst().matches("(.*/)?(mariadbd|mysqld)"))
          .flatMap(words -> mainFile(words).map(main -> new ServerOptions(host, words, main)));
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  private static Optional<Path> mainFile(List<String> arguments) {
    if (arguments.contains("--no-defaults")) {
      return Optional.empty();
    }
    return arguments.stream()
        .filter(word -> word.startsWith(OWN_FILE))
        .map(word -> Path.of(word.substring(OWN_FILE.length())))
        .findFirst()
        .or(
            () ->
                Stream.of("/etc/mysql/my.cnf", "/etc/my.cnf")
                    .map(Path::of)
                    .filter(Files::exists)
                    .findFirst())
        .filter(file -> file.isAbsolute() && FOR_SERVER.matcher(ThisHost.read(file)).find());
  }

  /** What the server's next start makes of a switch, as MariaDB's own reader of the files says. */
  Optional<Boolean> atNextStart(String name) {
    String[] question =
        Stream.concat(
                arguments.stream().filter(word -> word.startsWith("--defaults-")),
                Stream.of("--mysqld"))
            .toArray(String[]::new);
    return lastValue(
        Stream.concat(host.run(READER, question).lines(), arguments.stream()).toList(), name);
  }

  static Optional<Boolean> lastValue(List<String> options, String name) {
    Pattern option =
        Pattern.compile(
            "(?i)--(?:loose_)?(?:enable_|(skip_|disable_))?" + name + "(?:=(off|0|false)|=.*)?");
    return options.stream()
        .filter(word -> word.startsWith("--"))
        .map(word -> option.matcher("--" + word.substring(2).replace('-', '_')))
        .filter(match -> match.matches())
        .map(match -> match.group(1) == null && match.group(2) == null)
        .reduce((_, later) -> later);
  }

  /** The file that has the last word: one of ours, if the main file ends by including some. */
  Path lastFile() {
    return DIRECTORY
        .matcher(ThisHost.read(main))
        .results()
        .map(line -> Path.of(line.group(1), DROP_IN))
        .findFirst()
        .orElse(main);
  }

  void append(String lines) {
    Path file = lastFile();
    String text = Files.exists(file) ? ThisHost.read(file) : "";
    host.write(
        file,
        (text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + lines + "\n")
            .getBytes(StandardCharsets.ISO_8859_1),
        "rw-r--r--",
        Optional.empty());
  }
}
