package jobstats.web.identity;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import jobstats.core.process.Getent;

/** The host's users, remembered for a minute. */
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

    Map<String, Optional<User>> found = new HashMap<>();
    keys.forEach(key -> found.put(key, Optional.empty()));
    running.acquireUninterruptibly();
    try {
      Getent.users(keys)
          .forEach(
              (uid, name) -> {
                Optional<User> user = Optional.of(new User(uid, name));
                found.replace(name, user);
                found.replace(Long.toString(uid), user);
              });
    } finally {
      running.release();
    }
    return found;
  }
}
