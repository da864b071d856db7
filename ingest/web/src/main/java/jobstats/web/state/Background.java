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

/**
 * Results that a page waits for only briefly. The slower one was to compute, the longer it is
 * reused, so that cheap ones are always fresh and dear ones never hold a worker for long.
 */
public final class Background<K, V> implements AutoCloseable {
  private static final int REUSE_FACTOR = 20;
  private static final int LONGEST_QUEUE = 200;

  private final ThreadPoolExecutor workers;
  private final Duration patience;
  private final Cache<K, Computation> computations =
      Caffeine.newBuilder().maximumSize(500).expireAfterAccess(Duration.ofMinutes(15)).build();

  private final class Computation {
    private final FutureTask<V> task;
    private final Optional<V> earlier;
    private volatile long staleAt;
    private volatile boolean shown;

    Computation(Supplier<V> work, Optional<V> earlier) {
      this.earlier = earlier;
      task =
          new FutureTask<>(
              () -> {
                long began = System.nanoTime();
                try {
                  return work.get();
                } finally {
                  long now = System.nanoTime();
                  staleAt =
                      now
                          + Math.min(
                              REUSE_FACTOR * (now - began), Duration.ofMinutes(10).toNanos());
                }
              });
    }

    boolean isStale() {
      return shown && System.nanoTime() - staleAt > 0;
    }

    Optional<V> result() {
      return task.state() == Future.State.SUCCESS
          ? Optional.of(task.resultNow())
          : Optional.empty();
    }
  }

  public Background(int threads, Duration patience) {
    this.workers =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(LONGEST_QUEUE),
            Thread.ofPlatform().daemon().factory());
    this.patience = patience;
  }

  /** The result, else the one before it, else empty: ask again. A failure of the work is thrown. */
  public Optional<V> get(K key, Supplier<V> work) {
    try {
      Computation computation =
          computations
              .asMap()
              .compute(
                  key,
                  (_, old) ->
                      old != null && !old.isStale()
                          ? old
                          : start(work, old == null ? Optional.empty() : old.result()));
      return await(computation);
    } catch (RejectedExecutionException _) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    workers.shutdownNow();
  }

  private Computation start(Supplier<V> work, Optional<V> earlier) {
    Computation computation = new Computation(work, earlier);
    workers.execute(computation.task);
    return computation;
  }

  private Optional<V> await(Computation computation) {
    try {
      V result = computation.task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      computation.shown = true;
      return Optional.of(result);
    } catch (TimeoutException _) {
      return computation.earlier;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return computation.earlier;
    } catch (ExecutionException e) {
      computation.shown = true;
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    }
  }
}
