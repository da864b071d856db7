package jobstats.core.process;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;

/** The host's users, through getent, so that LDAP's count too. */
public final class Getent {
  private Getent() {}

  /** The names, by id, of those of {@code keys} that it knows. A key is a name or an id. */
  public static Map<Long, String> users(Collection<String> keys) {
    // getent exits with 2 for an unknown key, which is an answer and no fault.
    List<String> command =
        new ArrayList<>(List.of("/bin/sh", "-c", "getent passwd \"$@\" || [ $? = 2 ]", "getent"));
    command.addAll(keys);
    return new Command(command, Map.of("PATH", "/usr/bin:/bin"), Duration.ofSeconds(10))
        .run()
        .lines()
        .map(line -> line.split(":", -1))
        .filter(fields -> fields.length > 2 && fields[2].matches("\\d{1,10}"))
        .collect(
            Collectors.toMap(
                fields -> Long.parseLong(fields[2]), fields -> fields[0], (first, _) -> first));
  }

  /** A user who cannot be looked up goes by number. */
  public static String name(long uid) {
    String number = Long.toString(uid);
    try {
      return users(List.of(number)).getOrDefault(uid, number);
    } catch (Failure _) {
      return number;
    }
  }
}
