package jobstats.node.port;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.posix.Self;
import jobstats.core.process.Getent;

/** The accounts of this host that a scraper can run as, unlike those of the cluster's users. */
public final class ServiceAccounts {
  /** As which the containers of Prometheus and its agents run. */
  private static final long NOBODY = 65_534;

  private static final long USUAL_FIRST_USER = 1000;
  private static final Pattern FIRST_USER = Pattern.compile("\\s*UID_MIN\\s+(\\d{1,10})\\s*");

  private final Path root;
  private final List<String> named;
  private final LongFunction<String> names;
  private final Map<Long, Boolean> known = new ConcurrentHashMap<>();

  /** {@code named} are further users, by name or by uid. */
  public ServiceAccounts(List<String> named) {
    this(Path.of("/"), named, Getent::name);
  }

  ServiceAccounts(Path root, List<String> named, LongFunction<String> names) {
    this.root = root;
    this.named = named;
    this.names = names;
  }

  boolean has(long uid) {
    if (uid == 0 || uid == NOBODY || uid == Self.uid() || named.contains(Long.toString(uid))) {
      return true;
    }
    // Not computeIfAbsent: a slow name service must not hold up other accounts.
    Boolean answer = known.get(uid);
    if (answer == null) {
      answer = isSystems(uid) || isNamed(names.apply(uid));
      known.put(uid, answer);
    }
    return answer;
  }

  /** So that a new account, or one that could not be looked up, is looked at again. */
  void forget() {
    known.clear();
  }

  private boolean isNamed(String name) {
    return name.equals("prometheus") || named.contains(name);
  }

  /**
   * A directory service can have users with low uids, and in the range of systemd's DynamicUser.
   */
  private boolean isSystems(long uid) {
    if (Files.exists(root.resolve("run/systemd/dynamic-uid/" + uid))) {
      return true;
    }
    long firstUser =
        lines("etc/login.defs")
            .map(FIRST_USER::matcher)
            .filter(Matcher::matches)
            .mapToLong(line -> Long.parseLong(line.group(1)))
            .findFirst()
            .orElse(USUAL_FIRST_USER);
    return uid < Math.min(firstUser, USUAL_FIRST_USER)
        && lines("etc/passwd").anyMatch(line -> line.matches("[^:]*:[^:]*:" + uid + ":.*"));
  }

  private Stream<String> lines(String file) {
    try {
      return TextFile.readUtf8(root.resolve(file), 16 << 20).lines();
    } catch (Failure _) {
      return Stream.empty();
    }
  }
}
