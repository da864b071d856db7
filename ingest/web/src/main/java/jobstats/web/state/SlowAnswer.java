package jobstats.web.state;

import java.util.Optional;
import java.util.function.Function;
import jobstats.core.json.Json;
import jobstats.web.fault.Refusal;

/**
 * What is known so far of a slow question: its value, why it has none, or neither yet.
 *
 * @param seconds since the work began that gave it
 * @param working whether asking again soon will give more
 */
public record SlowAnswer<V>(
    Optional<V> value, Optional<Refusal> refusal, long seconds, boolean working) {
  public static <V> SlowAnswer<V> refused(Refusal refusal) {
    return new SlowAnswer<>(Optional.empty(), Optional.of(refusal), 0, false);
  }

  /** The value, if it has come. A refusal is thrown. */
  public Optional<V> unlessRefused() {
    if (refusal.isPresent()) {
      throw refusal.get();
    }
    return value;
  }

  /** The value's own keys, if it has come, and those that say how fresh it is. */
  public Json json(Function<V, Json.Obj> keys) {
    return unlessRefused()
        .map(known -> keys.apply(known).with("age_seconds", Json.of(seconds)))
        .orElseGet(() -> Json.object().build())
        .with("measuring", Json.of(working));
  }

  /** When a page is to ask again; 0 for never. */
  public long refreshSeconds() {
    return working ? 2 : 0;
  }
}
