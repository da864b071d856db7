package jobstats.web.identity;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import jobstats.core.process.Command;

/** The host's users, through getent, so that LDAP's count too. */
public final class Passwd {
  private static final Pattern NAME = Pattern.compile("(?!\\d+$)\\w[\\w.@$\\\\-]{0,127}");
  private static final int KEYS_PER_CALL = 500;

  private final Semaphore running = new Semaphore(4, true);
  private final LoadingCache<String, Optional<User>> known =
      Caffeine.newBuilder()
          .maximumSize(50_000)
          .expireAfterWrite(Duration.ofMinutes(1))
          .build(key -> find(Set.of(key)).getOrDefault(key, Optional.empty()));

  public Optional<User> named(String name) {
    return NAME.matcher(name).matches() ? known.get(name) : Optional.empty();
  }

  /** A user who has left still has jobs, and goes by number. */
  public User withId(long uid) {
    return known.get(Long.toString(uid)).orElseGet(() -> new User(uid, Long.toString(uid)));
  }

  /** Looks many up at once, so that {@link #withId} starts no process for each. */
  public void prefetch(Collection<Long> uids) {
    uids.stream()
        .map(String::valueOf)
        .distinct()
        .filter(key -> known.getIfPresent(key) == null)
        .gather(Gatherers.windowFixed(KEYS_PER_CALL))
        .forEach(keys -> known.putAll(find(Set.copyOf(keys))));
  }

  private Map<String, Optional<User>> find(Set<String> keys) {
    // getent exits with 2 for an unknown key, which is an answer and no fault.
    List<String> command =
        new ArrayList<>(List.of("/bin/sh", "-c", "getent passwd \"$@\" || [ $? = 2 ]", "getent"));
    command.addAll(keys);
    Map<String, Optional<User>> found = new HashMap<>();
    keys.forEach(key -> found.put(key, Optional.empty()));
    running.acquireUninterruptibly();
    try {
      new Command(command, Map.of("PATH", "/usr/bin:/bin"), Duration.ofSeconds(10))
          .run()
          .lines()
          .map(line -> line.split(":", -1))
          .filter(fields -> fields.length > 2 && fields[2].matches("\\d{1,10}"))
          .forEach(
              fields -> {
                Optional<User> user = Optional.of(new User(Long.parseLong(fields[2]), fields[0]));
                found.replace(fields[0], user);
                found.replace(fields[2], user);
              });
    } finally {
      running.release();
    }
    return found;
  }
}
