package jobstats.web.state;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import jobstats.web.fault.Refusal;

/**
 * Answers one kind of slow question on threads of its own, so that it holds up no other. A refusal
 * is kept like a value, as it can have cost as much.
 */
public final class SlowAnswers<K, V> implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration WORTH_KEEPING = Duration.ofSeconds(1);

  private record Result<V>(Optional<V> value, Optional<Refusal> refusal) {}

  private final SlowResults<K, Result<V>> results;

  public SlowAnswers(int threads) {
    results = new SlowResults<>(threads, PATIENCE, WORTH_KEEPING);
  }

  /** {@code key} must hold all that decides what the asker may see. */
  public SlowAnswer<V> get(K key, Supplier<V> work) {
    return results
        .dated(key, () -> result(work))
        .map(
            dated ->
                new SlowAnswer<>(
                    dated.value().value(),
                    dated.value().refusal(),
                    dated.seconds(),
                    dated.outdated()))
        .orElseGet(() -> new SlowAnswer<>(Optional.empty(), Optional.empty(), 0, true));
  }

  @Override
  public void close() {
    results.close();
  }

  private Result<V> result(Supplier<V> work) {
    try {
      return new Result<>(Optional.of(work.get()), Optional.empty());
    } catch (Refusal e) {
      return new Result<>(Optional.empty(), Optional.of(e));
    }
  }
}
