package jobstats.cli.usage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.cli.command.Options;
import jobstats.cli.command.WrongUse;
import jobstats.core.posix.Self;
import jobstats.core.process.Getent;

/** Whose usage was asked for. An empty list is all whom the caller may see. */
record Owners(List<String> users, List<String> accounts, List<String> partitions) {
  /** The caller's own, unless an option says otherwise. */
  static Owners of(Options options) {
    List<String> accounts = names(options, "--accounts");
    List<String> partitions = names(options, "--partition");
    List<String> users = names(options, "--user");
    boolean own =
        users.isEmpty() && accounts.isEmpty() && partitions.isEmpty() && !options.has("--allusers");
    return new Owners(own ? List.of(Getent.name(Self.uid())) : users, accounts, partitions);
  }

  /** Whether it is every job of the cluster or of some partitions. */
  boolean isWhole() {
    return users.isEmpty() && accounts.isEmpty();
  }

  List<String> forSacct() {
    return Stream.of(
            Optional.of(joined(users).map("--user="::concat).orElse("--allusers")),
            joined(accounts).map("--accounts="::concat),
            joined(partitions).map("--partition="::concat))
        .flatMap(Optional::stream)
        .toList();
  }

  Map<String, Optional<String>> forServer() {
    return Map.of(
        "user",
        joined(users).or(() -> Optional.of("*")),
        "account",
        joined(accounts),
        "partition",
        joined(partitions));
  }

  private static Optional<String> joined(List<String> names) {
    return names.isEmpty() ? Optional.empty() : Optional.of(String.join(",", names));
  }

  private static List<String> names(Options options, String option) {
    List<String> names =
        options.value(option).stream()
            .flatMap(text -> Stream.of(text.split(",", -1)))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    if (options.has(option) && names.isEmpty()) {
      throw new WrongUse(option + " needs a name.");
    }
    return names;
  }
}
