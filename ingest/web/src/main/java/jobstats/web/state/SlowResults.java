package jobstats.web.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Computes results in the background, and caches those that were slow to compute. */
public final class SlowResults<K, V> implements AutoCloseable {
  private static final int REUSE_FACTOR = 20;
  private static final Duration LONGEST_REUSE = Duration.ofMinutes(10);
  private static final int LONGEST_QUEUE = 200;

  /** A page that is waiting comes back for its result within this time. */
  private static final Duration COLLECTION = Duration.ofSeconds(15);

  private final ThreadPoolExecutor workers;
  private final Duration patience;
  private final Duration worthCaching;
  private final Cache<K, Computation> computations =
      Caffeine.newBuilder().maximumSize(500).expireAfterAccess(Duration.ofMinutes(15)).build();

  /**
   * A result.
   *
   * @param seconds since its work began
   * @param outdated whether a newer one is being computed
   */
  public record Dated<V>(V value, long seconds, boolean outdated) {}

  private final class Computation {
    private final FutureTask<V> task;
    private volatile Optional<Computation> earlier;
    private volatile long began;
    private volatile long ended;
    private volatile boolean shown;

    Computation(Supplier<V> work, Optional<Computation> earlier) {
      this.earlier = earlier;
      task =
          new FutureTask<>(
              () -> {
                began = System.nanoTime();
                try {
                  return work.get();
                } finally {
                  ended = System.nanoTime();
                  this.earlier = Optional.empty();
                }
              });
    }

    boolean isStale() {
      long took = ended - began;
      long reuse =
          took < worthCaching.toNanos() || task.state() == Future.State.FAILED
              ? 0
              : Math.min(REUSE_FACTOR * took, LONGEST_REUSE.toNanos());
      return task.isDone()
          && System.nanoTime() - ended > Math.max(reuse, shown ? 0 : COLLECTION.toNanos());
    }

    Dated<V> dated(V value, boolean outdated) {
      return new Dated<>(value, Duration.ofNanos(System.nanoTime() - began).toSeconds(), outdated);
    }
  }

  /** Work that takes less than {@code worthCaching} is done anew for everyone who asks. */
  public SlowResults(int threads, Duration patience, Duration worthCaching) {
    this.workers =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(LONGEST_QUEUE),
            Thread.ofPlatform().daemon().factory());
    this.patience = patience;
    this.worthCaching = worthCaching;
  }

  public SlowResults(int threads, Duration patience) {
    this(threads, patience, Duration.ZERO);
  }

  /** The result, else the one before it, else empty: ask again. A failure of the work is thrown. */
  public Optional<V> get(K key, Supplier<V> work) {
    return dated(key, work).map(Dated::value);
  }

  /** The same, with its age. */
  public Optional<Dated<V>> dated(K key, Supplier<V> work) {
    try {
      return await(
          computations
              .asMap()
              .compute(
                  key,
                  (_, old) ->
                      old != null && !old.isStale() ? old : start(work, Optional.ofNullable(old))));
    } catch (RejectedExecutionException _) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    workers.shutdownNow();
  }

  private Computation start(Supplier<V> work, Optional<Computation> old) {
    Computation computation =
        new Computation(work, old.filter(one -> one.task.state() == Future.State.SUCCESS));
    workers.execute(computation.task);
    return computation;
  }

  private Optional<Dated<V>> await(Computation computation) {
    Optional<Dated<V>> earlier =
        computation.earlier.map(old -> old.dated(old.task.resultNow(), true));
    try {
      V result = computation.task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      computation.shown = true;
      return Optional.of(computation.dated(result, false));
    } catch (TimeoutException _) {
      return earlier;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return earlier;
    } catch (ExecutionException e) {
      computation.shown = true;
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    }
  }
}
