package jobstats.web.identity;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Secrets that stand for a user until they expire. One user's many push out only their own. */
public final class Tickets {
  static final int MOST_PER_USER = 50;

  /** What a secret stands for; {@code target} is the page to which a link leads. */
  public record Ticket(User user, String target, Instant expires) {}

  private final Duration lifetime;
  private final InstantSource clock;
  private final Map<String, Ticket> byHash = new LinkedHashMap<>();

  public Tickets(Duration lifetime, InstantSource clock) {
    this.lifetime = lifetime;
    this.clock = clock;
  }

  public Duration lifetime() {
    return lifetime;
  }

  public synchronized String issue(User user, String target) {
    byHash.values().removeIf(ticket -> !isLive(ticket));
    List<String> own =
        byHash.entrySet().stream()
            .filter(entry -> entry.getValue().user().uid() == user.uid())
            .map(Map.Entry::getKey)
            .toList();
    if (own.size() >= MOST_PER_USER) {
      byHash.remove(own.getFirst());
    }
    String secret = Secrets.fresh();
    byHash.put(Secrets.hash(secret), new Ticket(user, target, clock.instant().plus(lifetime)));
    return secret;
  }

  public synchronized Optional<Ticket> find(String secret) {
    return Optional.ofNullable(byHash.get(Secrets.hash(secret))).filter(this::isLive);
  }

  /** The ticket, which nobody gets again. */
  public synchronized Optional<Ticket> spend(String secret) {
    return Optional.ofNullable(byHash.remove(Secrets.hash(secret))).filter(this::isLive);
  }

  private boolean isLive(Ticket ticket) {
    return clock.instant().isBefore(ticket.expires());
  }
}
